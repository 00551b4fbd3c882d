using System;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Makes on the host the delegates that kernels stored.</summary>
internal static class Delegates
{
    /// <summary>A lambda that captures nothing has a target on the host alone.</summary>
    internal static object? TargetInKernels(Delegate value) =>
        value.Target is { } target && !IsEmptyClosure(target.GetType()) ? target : null;

    // As C# and Visual Basic name it.
    static bool IsEmptyClosure(Type type) =>
        type.Name == "_Closure$__" || type.Name.StartsWith("_Closure$__`", StringComparison.Ordinal)
        || (type.Name.StartsWith("<>c", StringComparison.Ordinal)
            && !type.Name.StartsWith("<>c__DisplayClass", StringComparison.Ordinal));

    /// <summary>A delegate to exactly this method, as <c>base.Method</c> gives; null if they do not fit.</summary>
    internal static Delegate? Bind(Type type, object? target, MethodInfo method)
    {
        // An extension method may be bound to its first argument, even if that is null.
        if (method.IsStatic) return Delegate.CreateDelegate(type, target, method, throwOnBindFailure: false);
        // The compiler keeps the one instance of such a class in this field.
        if (method.DeclaringType is { } owner && IsEmptyClosure(owner))
            target = (owner.GetField("<>9") ?? owner.GetField("$I"))?.GetValue(null);
        Delegate? bound = Delegate.CreateDelegate(type, target, method, throwOnBindFailure: false);
        // That one has chosen the target's override.
        bool mayBeOverride = bound is not null && target is not null && method.IsVirtual && !method.IsFinal
            && target.GetType() != method.DeclaringType;
        return mayBeOverride ? Close(type, target!, method.MethodHandle.GetFunctionPointer()) : bound;
    }

    /// <summary>Calls the constructor of a delegate, as C# does. Nothing checks that the code fits the type.</summary>
    internal static Delegate Close(Type type, object target, nint code) =>
        (Delegate)type.GetConstructor([typeof(object), typeof(nint)])!.Invoke([target, code]);
}
