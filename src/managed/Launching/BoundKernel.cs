using System;
using System.Collections.Concurrent;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The target of a delegate that <see cref="HybRunner.Bind{TDelegate}(TDelegate)"/> returns.</summary>
internal sealed class BoundKernel(HybRunner runner, Kernel kernel, object? target, LaunchSettings? shape)
{
    static readonly ConcurrentDictionary<MethodInfo, DynamicMethod> Launchers = new();

    LaunchSettings? shape = shape;

    internal static Delegate Create(HybRunner runner, Delegate method, LaunchSettings? shape)
    {
        ArgumentNullException.ThrowIfNull(method);
        if (method.GetInvocationList().Length > 1 || method.Method.IsStatic != method.Target is null)
            throw new ArgumentException("Bind takes one entry point, written as a method group such as Program.Run.",
                nameof(method));
        var bound = new BoundKernel(runner, runner.FindKernel(method.Method), method.Target, shape);
        return Launchers.GetOrAdd(method.Method, Compile).CreateDelegate(method.GetType(), bound);
    }

    internal static DynamicMethod Compile(MethodInfo method)
    {
        Type[] types = Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);
        var launcher = new DynamicMethod($"Launch {method.Name}", null, [typeof(BoundKernel), .. types],
            typeof(BoundKernel).Module, skipVisibility: true);
        ILGenerator il = launcher.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Call,
            typeof(BoundKernel).GetMethod(nameof(Begin), BindingFlags.Instance | BindingFlags.NonPublic)!);
        LaunchEmitter.Emit(il, types, Array.ConvertAll(types, AsDeclared));
        il.Emit(OpCodes.Ret);
        return launcher;
    }

    static Passing AsDeclared(Type type) =>
        type.IsByRef ? Passing.Reference : Kernel.IsSpan(type) ? Passing.Span : Passing.Value;

    // The stream and grid sync are the runner's even when the shape is not.
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    Launch Begin()
    {
        LaunchSettings settings = runner.Settings;
        if (shape is { } own)
        {
            settings = own.Stream == settings.Stream && own.UseGridSync == settings.UseGridSync
                ? own
                : shape = own with { Stream = settings.Stream, UseGridSync = settings.UseGridSync };
        }
        return Launch.Begin(runner, kernel, settings, target);
    }
}
