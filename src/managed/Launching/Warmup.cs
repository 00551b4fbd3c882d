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

    static int isStarted, isOpening, areStubsStarted;

    static MethodInfo SampleMethod => new Action<int, double[], double[]>(Sample).Method;

    internal static void Start()
    {
        if (Interlocked.Exchange(ref isStarted, 1) == 1 || Environment.ProcessorCount == 1) return;
        RunBeside(() =>
        {
            if (NativeRuntime.hyb_may_use_gpu() == 0) return;
            // C#'s binder never lets go of a type.
            if (RuntimeFeature.IsDynamicCodeSupported && !Lifetime.IsCollectible) RunBeside(CallDynamically);
            RunBeside(CompileLaunchPath);
            Rehearse();
        });
    }

    /// <summary>Has another thread compile the writer of stubs while the first runner reads its satellite.</summary>
    internal static void StartStubs()
    {
        if (Interlocked.Exchange(ref areStubsStarted, 1) == 0 && Environment.ProcessorCount > 1) RunBeside(WriteStubs);
    }

    /// <summary>Opens this thread's GPU on another while <paramref name="load"/> reads a satellite.</summary>
    internal static HybRunner WhileGpuOpens(Func<HybRunner> load)
    {
        if (Interlocked.Exchange(ref isOpening, 1) == 1) return load();
        int device = DeviceScope.Current;
        Thread opener = RunBeside(() => NativeCuda.hyb_cuda_set_device(device));
        try
        {
            Start();
            return load();
        }
        finally
        {
            // After a failure the program may end, and the driver must not be halfway then.
            opener.Join();
        }
    }

    internal static Thread RunBeside(Action work)
    {
        var thread = new Thread(() => Attempt(work)) { IsBackground = true, Name = "Hybridizer warm-up" };
        thread.UnsafeStart();
        return thread;
    }

    static void Attempt(Action work)
    {
        try
        {
            work();
        }
        catch (Exception)
        {
            // Nothing depends on it, and a program that needs what failed here meets the same error itself.
        }
    }

    static void WriteStubs()
    {
        RuntimeHelpers.PrepareMethod(BoundKernel.Compile(SampleMethod).MethodHandle);
        ClrMemory.Measure(typeof(double), []);
    }

    // Generic code is compiled only by running it. This is all of a launch that needs no satellite.
    static void Rehearse()
    {
        Type.GetType(typeof(double[]).AssemblyQualifiedName!,
            name => LoadContexts.Resolve(name, LoadContexts.Library), null);

        using var graph = new Graph();
        using var transfer = new Transfer(graph);
        byte[] sample = [0];
        HybLaunch launch = default;
        graph.Image.Append(sizeof(long), 1);
        graph.Begin(null!, nameof(Warmup), null, GraphOptions.None);
        graph.AddValue(Layout.OfByte, ref sample[0], 0, Direction.None);
        graph.AddReference(sample, 0, Direction.Written, Layout.OfByte);
        graph.Complete();
        transfer.Prepare(sizeof(long), ref launch);
        transfer.Unpin();
        graph.Clear();
    }

    // Loads Reflection.Emit, C#'s run-time binder and the compiler of expression trees.
    static void CallDynamically()
    {
        dynamic proxy = new ProxyType(nameof(Warmup), [SampleMethod]).Create(null!, null);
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
            typeof(Link), typeof(ItemTable), typeof(NativeBlock), typeof(Transfer), typeof(WriteBack),
            typeof(Walker), typeof(Item), typeof(Turn), typeof(KeptAccess), typeof(Baseline), typeof(KernelUses),
            typeof(ResidentMemory), typeof(DeviceScope), typeof(DirectLaunch), typeof(NativeRuntime),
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
