using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Opening a GPU keeps a thread in the driver for some tenths of a second. Meanwhile other threads compile what the
/// first launch needs.
/// </summary>
internal static class Warmup
{
    const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic
        | BindingFlags.Instance | BindingFlags.Static;

    static int isStarted;

    internal static void Start()
    {
        if (Interlocked.Exchange(ref isStarted, 1) == 1 || Environment.ProcessorCount == 1) return;
        RunBeside(CallDynamically);
        RunBeside(CompileLaunchPath);
    }

    static void RunBeside(Action work) => new Thread(() =>
    {
        try
        {
            work();
        }
        catch (Exception)
        {
            // Nothing depends on it, and a program that needs what failed here meets the same error itself.
        }
    })
    { IsBackground = true, Name = "Hybridizer warm-up" }.Start();

    // Loads Reflection.Emit, C#'s run-time binder and the compiler of expression trees.
    static void CallDynamically()
    {
        var sample = new Action<int, double[], double[]>(Sample);
        dynamic proxy = new ProxyType(nameof(Warmup), [sample.Method]).Create(null!, null);
        proxy.Equals(Array.Empty<double>());
    }

    static void Sample(int count, double[] first, double[] second) { }

    // The virtual methods of these types are those that records get for printing and comparing.
    static bool IsWorthCompiling(MethodInfo method) => !method.IsVirtual && !method.IsGenericMethod;

    static void CompileLaunchPath()
    {
        Type[] types =
        [
            typeof(Satellite), typeof(TypeTable), typeof(HybRunner), typeof(KernelProxy), typeof(BoundKernel),
            typeof(Kernel), typeof(KernelParameter), typeof(DeviceType), typeof(Layout), typeof(Step),
            typeof(ClrMemory), typeof(Directions), typeof(Launch), typeof(LaunchSettings), typeof(Graph), typeof(Node),
            typeof(Link), typeof(IdentityMap), typeof(NativeBlock), typeof(Transfer), typeof(WriteBack),
            typeof(ResidentMemory), typeof(NativeRuntime),
        ];
        foreach (Type type in types)
        {
            foreach (ConstructorInfo constructor in type.GetConstructors(Declared))
                RuntimeHelpers.PrepareMethod(constructor.MethodHandle);
            foreach (MethodInfo method in type.GetMethods(Declared))
            {
                if (method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)) Marshal.Prelink(method);
                else if (IsWorthCompiling(method)) RuntimeHelpers.PrepareMethod(method.MethodHandle);
            }
        }
    }
}
