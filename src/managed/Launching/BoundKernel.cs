using System;
using System.Collections.Concurrent;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The target of a delegate that <see cref="HybRunner.Bind{TDelegate}(TDelegate)"/> returns.</summary>
internal sealed class BoundKernel(HybRunner runner, KernelMethod method, object? target, LaunchSettings? shape)
{
    const BindingFlags Own = BindingFlags.Instance | BindingFlags.NonPublic;

    static readonly ReflectionCache<(MethodInfo, Form), MethodInfo> Launchers = new();
    static readonly ReflectionCache<MethodInfo, Func<object, nint>> OverrideFinders = new();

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
        method = Unwrap(method);
        if (method.GetInvocationList().Length > 1)
            throw new ArgumentException("Bind takes one entry point, written as a method group such as Program.Run.",
                nameof(method));
        int extra = type.GetMethod("Invoke")!.GetParameters().Length - method.Method.GetParameters().Length;
        Form form = extra < 0 ? Form.ClosedStatic : extra > 0 ? Form.OpenInstance : Form.Same;
        return new BoundKernel(runner, new(method.Method), method.Target, shape).Close(type, form);
    }

    /// <summary>A delegate like the driver, which launches the inline kernel that has the body's method.</summary>
    internal static Delegate CreateInline(HybRunner runner, Delegate driver, Delegate body)
    {
        body = Unwrap(body);
        if (body.GetInvocationList().Length > 1)
            throw new ArgumentException("A kernel is one lambda or method, not several that were combined.",
                nameof(body));
        return new BoundKernel(runner, new(body.Method, driver.Method), null, null).Close(driver.GetType(), Form.Same);
    }

    /// <summary><c>new Action(other)</c> calls the other delegate.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static Delegate Unwrap(Delegate method)
    {
        while (method is { Target: Delegate inner, Method.Name: "Invoke" } && method.GetInvocationList().Length == 1)
            method = inner;
        return method;
    }

    // The launcher names no class of the delegate's, but takes each argument in the same way.
    Delegate Close(Type type, Form form) =>
        Delegates.Close(
            type, this, Launchers.GetOrAdd((method.Called, form), Compile).MethodHandle.GetFunctionPointer());

    internal static MethodInfo Compile(MethodInfo method) => Compile((method, Form.Same));

    // The launcher's first argument is the delegate's target.
    static MethodInfo Compile((MethodInfo Method, Form Form) wanted)
    {
        var (method, form) = wanted;
        Type[] declared = Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);
        // Every span is a reference and a count.
        Type[] types = Array.ConvertAll(declared, type => Kernel.IsSpan(type) ? typeof(Span<byte>) : Stub.Erase(type));
        var il = new Stub();
        il.Emit(OpCodes.Ldarg_0);
        if (form == Form.OpenInstance) il.Emit(OpCodes.Ldarg_1);
        Call(il, form == Form.OpenInstance ? nameof(BeginOn) : nameof(Begin));
        if (form == Form.ClosedStatic)
        {
            // The kernel's first argument takes the place of the target.
            il.Emit(OpCodes.Ldarg_0);
            Call(il, nameof(Target));
            il.Emit(OpCodes.Starg, 0);
        }
        Type[] leading = form switch
        {
            Form.ClosedStatic => [],
            Form.Same => [typeof(object)],
            _ => [typeof(object), typeof(object)],
        };
        Type result = Stub.Erase(method.ReturnType);
        LaunchEmitter.Emit(il, Array.ConvertAll(declared, AsDeclared), result, leading.Length, HeldSpan.AllOf(method));
        return il.Load($"Launch {method.Name}", result, [.. leading, .. types]);
    }

    static void Call(Stub il, string name) => il.Emit(OpCodes.Call, typeof(BoundKernel).GetMethod(name, Own)!);

    static Passing AsDeclared(Type type) =>
        type.IsByRef ? Passing.Reference : Kernel.IsSpan(type) ? Passing.Span : Passing.Value;

    object? Target() => target;

    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    Launch Begin() => Launch.Begin(runner, kernel, Settings(), target);

    Launch BeginOn(object instance)
    {
        Type type = instance.GetType();
        Kernel chosen = !method.Code.IsVirtual ? kernel : (overrides ??= new()).GetOrAdd(type,
            static (_, state) => state.Bound.FindOverride(state.Instance), (Bound: this, Instance: instance));
        return Launch.Begin(runner, chosen, Settings(), instance);
    }

    // The delegate is never called. It only tells which method has the code that .NET chose.
    Kernel FindOverride(object instance) => runner.FindKernel(
        Delegates.Close(typeof(Action), instance, OverrideFinders.GetOrAdd(method.Code, CompileFinder)(instance)).Method);

    static Func<object, nint> CompileFinder(MethodInfo method)
    {
        var il = new Stub();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldvirtftn, method);
        return il.Load($"Find {method.Name}", typeof(nint), typeof(object)).CreateDelegate<Func<object, nint>>();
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
