using System;
using System.Collections.Concurrent;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The target of a delegate that <see cref="HybRunner.Bind{TDelegate}(TDelegate)"/> returns.</summary>
internal sealed class BoundKernel(HybRunner runner, MethodInfo method, object? target, LaunchSettings? shape)
{
    const BindingFlags Own = BindingFlags.Instance | BindingFlags.NonPublic;

    static readonly ConcurrentDictionary<(MethodInfo, Form), DynamicMethod> Launchers = new();

    readonly Kernel kernel = runner.FindKernel(method);
    LaunchSettings? shape = shape;
    ConcurrentDictionary<Type, Kernel>? overrides;

    /// <summary>How the parameters of a delegate relate to those of its method.</summary>
    enum Form
    {
        Same,
        /// <summary>The target is the first argument of a static method, as with an extension method.</summary>
        ClosedStatic,
        /// <summary>The first argument is <c>this</c>.</summary>
        OpenInstance,
    }

    internal static Delegate Create(HybRunner runner, Delegate method, LaunchSettings? shape)
    {
        ArgumentNullException.ThrowIfNull(method);
        Type type = method.GetType();
        // `new Action<int[]>(other)` calls the other delegate.
        while (method.GetInvocationList().Length == 1 && method is { Target: Delegate inner, Method.Name: "Invoke" })
            method = inner;
        if (method.GetInvocationList().Length > 1)
            throw new ArgumentException("Bind takes one entry point, written as a method group such as Program.Run.",
                nameof(method));
        var bound = new BoundKernel(runner, method.Method, method.Target, shape);
        int extra = type.GetMethod("Invoke")!.GetParameters().Length - method.Method.GetParameters().Length;
        Form form = extra < 0 ? Form.ClosedStatic : extra > 0 ? Form.OpenInstance : Form.Same;
        return Launchers.GetOrAdd((method.Method, form), Compile).CreateDelegate(type, bound);
    }

    internal static DynamicMethod Compile(MethodInfo method) => Compile((method, Form.Same));

    static DynamicMethod Compile((MethodInfo Method, Form Form) wanted)
    {
        var (method, form) = wanted;
        Type[] types = Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);
        if (form == Form.ClosedStatic) return CompileClosed(method, types);
        bool isOpen = form == Form.OpenInstance;
        DynamicMethod launcher = Declare(method, isOpen ? [typeof(object), .. types] : types);
        ILGenerator il = launcher.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        if (isOpen) il.Emit(OpCodes.Ldarg_1);
        il.Emit(OpCodes.Call, typeof(BoundKernel).GetMethod(isOpen ? nameof(BeginOn) : nameof(Begin), Own)!);
        LaunchEmitter.Emit(il, types, Array.ConvertAll(types, AsDeclared), firstArgument: isOpen ? 2 : 1);
        il.Emit(OpCodes.Ret);
        return launcher;
    }

    static DynamicMethod CompileClosed(MethodInfo method, Type[] types)
    {
        DynamicMethod launcher = Declare(method, types[1..]);
        ILGenerator il = launcher.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Call, typeof(BoundKernel).GetMethod(nameof(Target), Own)!);
        il.Emit(OpCodes.Castclass, types[0]);
        for (short argument = 1; argument < types.Length; argument++) il.Emit(OpCodes.Ldarg, argument);
        il.Emit(OpCodes.Call, Launchers.GetOrAdd((method, Form.Same), Compile));
        il.Emit(OpCodes.Ret);
        return launcher;
    }

    static DynamicMethod Declare(MethodInfo method, Type[] types) => new($"Launch {method.Name}", null,
        [typeof(BoundKernel), .. types], typeof(BoundKernel).Module, skipVisibility: true);

    static Passing AsDeclared(Type type) =>
        type.IsByRef ? Passing.Reference : Kernel.IsSpan(type) ? Passing.Span : Passing.Value;

    object? Target() => target;

    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    Launch Begin() => Launch.Begin(runner, kernel, Settings(), target);

    Launch BeginOn(object instance)
    {
        Type type = instance.GetType();
        Kernel chosen = !method.IsVirtual ? kernel : (overrides ??= new()).GetOrAdd(type,
            static (_, state) => state.Bound.FindOverride(state.Instance), (Bound: this, Instance: instance));
        return Launch.Begin(runner, chosen, Settings(), instance);
    }

    // Closing a delegate over the object makes .NET choose.
    Kernel FindOverride(object instance)
    {
        Type[] types = Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);
        Type closed = System.Linq.Expressions.Expression.GetDelegateType([.. types, typeof(void)]);
        return runner.FindKernel(method.CreateDelegate(closed, instance).Method);
    }

    // The stream and grid sync are the runner's even when the shape is not.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    LaunchSettings Settings()
    {
        LaunchSettings settings = runner.Settings;
        if (shape is not { } own) return settings;
        return own.Stream == settings.Stream && own.UseGridSync == settings.UseGridSync
            ? own
            : shape = own with { Stream = settings.Stream, UseGridSync = settings.UseGridSync };
    }
}
