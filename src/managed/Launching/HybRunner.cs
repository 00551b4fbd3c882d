using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Dynamic;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Security;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Launches entry points on one flavor. Any number of threads may launch through a runner at once; they share its shape
/// and stream. As <c>dynamic</c>, it also has a method for each static entry point.
/// </summary>
public sealed partial class HybRunner : IDynamicMetaObjectProvider
{
    ConcurrentDictionary<string, KernelProxy?>? proxies;

    internal HybRunner(Satellite satellite) =>
        (Satellite, wanted, User) = (satellite, satellite.Flavor, satellite.Home);

    HybRunner(string flavor, string? dllName, Assembly caller)
    {
        (wanted, User) = (flavor, LoadContexts.UserFor(caller));
        Warmup.StartStubs();
        Telemetry.Start();
        try
        {
            Satellite = LoadSatellite(dllName, out ApplicationException? missing);
            if (missing is null) return;
            if (dllName is not null || !HasNoKernels()) throw missing;
            flavorOfPlugIns = new FlavorSearch(flavor).Flavors[0];
        }
        catch (Exception failure) when (IsNeverBuilt(failure))
        {
            // Its kernels run in .NET.
        }
    }

    /// <summary>The flavor that runs the kernels: CUDA, OMP, AVX, AVX2, AVX512 or, with no satellite, DOTNET.</summary>
    public string Flavor => Satellite?.Flavor ?? flavorOfPlugIns ?? Flavors.DotNet;

    /// <summary>The time that the latest launch took, copies included.</summary>
    public Stopwatch LastKernelDuration { get; } = new();

    /// <summary>Null if the build made none for this machine, or only plug-ins have kernels.</summary>
    internal Satellite? Satellite { get; }

    /// <summary>The assembly that asked for it.</summary>
    internal Assembly User { get; }

    internal bool KeepsAnyGraph => Array.Exists(Keeper.AllKept, kept => kept.Keeper.Runner == this);

    internal ConcurrentDictionary<string, KernelProxy?> Proxies =>
        LazyInitializer.EnsureInitialized(ref proxies, () => new());

    /// <summary>
    /// A runner for the GPU. Without one that can run the satellite it says so, once, and uses the CPU.
    /// </summary>
    /// <param name="dllName">The satellite, absolute or relative to the program. By default, the program's own.</param>
    /// <exception cref="ApplicationException">The satellite is missing or stale.</exception>
    [DynamicSecurityMethod, MethodImpl(MethodImplOptions.NoInlining)]
    public static HybRunner Cuda(string? dllName = null)
    {
        Assembly caller = Assembly.GetCallingAssembly();
        return Warmup.WhileGpuOpens(() => new(Flavors.Cuda, dllName, caller));
    }

    /// <summary>A runner for the CPU's cores.</summary>
    /// <inheritdoc cref="Cuda(string)"/>
    [DynamicSecurityMethod, MethodImpl(MethodImplOptions.NoInlining)]
    public static HybRunner OMP(string? dllName = null) => new(Flavors.OpenMP, dllName, Assembly.GetCallingAssembly());

    /// <summary>A runner for the CPU's cores with the AVX2 satellite, or else the AVX one.</summary>
    /// <inheritdoc cref="Cuda(string)"/>
    [DynamicSecurityMethod, MethodImpl(MethodImplOptions.NoInlining)]
    public static HybRunner AVX(string? dllName = null) => new(Flavors.Vector, dllName, Assembly.GetCallingAssembly());

    /// <summary>A runner for the CPU's cores with the AVX512 satellite.</summary>
    /// <inheritdoc cref="Cuda(string)"/>
    [DynamicSecurityMethod, MethodImpl(MethodImplOptions.NoInlining)]
    public static HybRunner AVX512(string? dllName = null) =>
        new(Flavors.Vector512, dllName, Assembly.GetCallingAssembly());

    /// <summary>A runner for the best CPU satellite that exists and that this processor can run.</summary>
    [DynamicSecurityMethod, MethodImpl(MethodImplOptions.NoInlining)]
    public static HybRunner AutoCPU() => new(Flavors.BestCpu, null, Assembly.GetCallingAssembly());

    /// <summary>
    /// An object with a method for each entry point of a class, which launches it and returns its result, or 0.
    /// </summary>
    /// <param name="o">The kernels' <c>this</c>, or the <see cref="Type"/> of a static class.</param>
    public dynamic Wrap(object o)
    {
        ArgumentNullException.ThrowIfNull(o);
        ThrowIfDisposed();
        return o is Type type ? ProxyType.For(type).Create(this, null) : ProxyType.For(o.GetType()).Create(this, o);
    }

    /// <summary>A delegate that launches an entry point, with the shape that the runner has at each launch.</summary>
    /// <param name="kernel">The entry point, as a method group: <c>Program.Run</c> or <c>filter.Apply</c>.</param>
    public TDelegate Bind<TDelegate>(TDelegate kernel) where TDelegate : Delegate =>
        (TDelegate)BoundKernel.Create(this, kernel, null);

    /// <summary>
    /// A delegate that launches an entry point with a shape of its own. Shared bytes of 0 are worked out.
    /// </summary>
    public TDelegate Bind<TDelegate>(TDelegate kernel, int gridX, int blockX, int shared = 0)
        where TDelegate : Delegate =>
        Bind(kernel, new dim3(gridX, 1, 1), new dim3(blockX, 1, 1), shared);

    /// <inheritdoc cref="Bind{TDelegate}(TDelegate, int, int, int)"/>
    public TDelegate Bind<TDelegate>(TDelegate kernel, dim3 grid, dim3 block, int shared = 0)
        where TDelegate : Delegate =>
        (TDelegate)BoundKernel.Create(this, kernel, new LaunchSettings(grid, block, shared, HasShape: true, Stream: 0));

    /// <summary>
    /// Keeps an array, or an object and all that it reaches, on the device for this runner's launches.
    /// </summary>
    public ResidentGraph KeepResident(object root)
    {
        ArgumentNullException.ThrowIfNull(root);
        ThrowIfDisposed();
        return new ResidentGraph(this, root);
    }

    /// <summary>Frees the device memory that is kept for later launches, for other libraries and programs.</summary>
    public void TrimMemory()
    {
        ThrowIfDisposed();
        PrimitiveCall.FreeSpares(this);
        TrimPool();
    }

    void TrimPool()
    {
        using DeviceScope scope = EnterDevice();
        KeptFftTables.Clear();
        if (Flavor == Flavors.Cuda) NativeLibraries.hyb_library_trim();
        if (RuntimePresence.IsPresent) NativeRuntime.Check(NativeRuntime.hyb_trim_memory());
    }

    /// <summary>Throws the fault of a finished launch that did not wait, if there is one.</summary>
    public void CheckExceptions() => Faults.ThrowIfDeferred();

    DynamicMetaObject IDynamicMetaObjectProvider.GetMetaObject(Expression parameter) =>
        new RunnerBinding(parameter, this);

    // A GPU that cannot run the satellite counts as none.
    Satellite? LoadSatellite(string? dllName, out ApplicationException? missing)
    {
        try
        {
            return SatelliteSearch.Load(wanted, dllName, User, out missing);
        }
        catch (ApplicationException) when (wanted == Flavors.Cuda
            && Environment.GetEnvironmentVariable("HYBRIDIZER_FLAVOR") is null or "")
        {
            if (NativeRuntime.hyb_give_up_gpu() == 0) throw;
            return SatelliteSearch.Load(wanted, dllName, User, out missing);
        }
    }

    internal Kernel FindKernel(MethodInfo method) => FindKernel(new KernelMethod(method));

    internal Kernel FindKernel(KernelMethod wantedKernel)
    {
        if (IsDisposed) ThrowIfDisposed(wantedKernel);
        using DeviceScope scope = EnterDevice();
        Kernel? kernel = Kernel.Find(Satellite, wantedKernel) ?? FindOutsideSatellite(wantedKernel);
        if (kernel is not null) return kernel;
        (MethodInfo method, string name) = (wantedKernel.Code, wantedKernel.ToString());
        if (!wantedKernel.CanBeKernel) throw new ArgumentException($"{name} is not marked [EntryPoint].");
        HotReload.RefuseIfAdded(method);
        if (Satellite is null)
            throw new ApplicationException(
                $"The satellite that was built for {method.Module.Name} is missing, or lacks {name}.");
        if (wantedKernel.Driver is not null) throw UnseenDelegate(Satellite, wantedKernel);
        if (method.IsGenericMethod) name += $"<{string.Join<Type>(", ", method.GetGenericArguments())}>";
        throw new EntryPointNotFoundException(method.IsGenericMethod || method.DeclaringType!.IsGenericType
            ? $"{Satellite.Path} lacks the instance {name}. Ask for it with [HybridRegisterTemplate(Specialize = " +
                $"typeof(...))], or call it from host code. {PackageAdvice.Text}."
            : $"{Satellite.Path} has no entry point {name}. Build {method.Module.Name} with the {Flavor} flavor.");
    }
}
