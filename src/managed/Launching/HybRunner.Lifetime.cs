using System;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.Loader;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

// Letting go of what a runner holds: when it is disposed, and when a plug-in that it has served unloads.
public sealed partial class HybRunner : IDisposable
{
    static readonly ConditionalWeakTable<HybRunner, object?> ServingPlugIns = [];

    ConditionalWeakTable<HybRecording, object?>? recordings;

    internal bool IsDisposed { get; private set; }

    /// <summary>
    /// Brings back and frees the kept graphs, frees the recordings, and gives up idle device memory. Launches that have
    /// begun run to their end; later ones throw <see cref="ObjectDisposedException"/>.
    /// </summary>
    /// <exception cref="InvalidOperationException">A kept graph has a conflict. All else is freed.</exception>
    public void Dispose()
    {
        if (IsDisposed) return;
        IsDisposed = true;
        foreach (var (recording, _) in recordings ?? []) recording.Dispose();
        Exception? failure = DisposeKept(keeper => keeper.Runner == this);
        ForgetKernels();
        if (Flavor == Flavors.Cuda) TrimPool();
        if (failure is not null) ExceptionDispatchInfo.Throw(failure);
    }

    internal void ThrowIfDisposed() => ObjectDisposedException.ThrowIf(IsDisposed, this);

    /// <summary>This library's own kernels are steps of a primitive, which must not stop halfway.</summary>
    internal void ThrowIfDisposed(KernelMethod kernel)
    {
        if (kernel.Code.Module.Assembly != LoadContexts.Library) ThrowIfDisposed();
    }

    internal void Own(HybRecording recording) =>
        LazyInitializer.EnsureInitialized(ref recordings, () => []).Add(recording, null);

    /// <summary>For a context that shares this library.</summary>
    internal static void OnUnloading(AssemblyLoadContext context)
    {
        foreach (var (runner, _) in ServingPlugIns) runner.ForgetKernels();
        bool IsItsOwn(Keeper keeper) => LoadContexts.Of(keeper.Satellite.Home) == context;
        if (!Array.Exists(Keeper.AllKept, kept => IsItsOwn(kept.Keeper))) return;
        // This also runs as the process exits, which a launch that is still running must not hold up.
        Warmup.RunBeside(() =>
        {
            if (DisposeKept(IsItsOwn) is { } failure) HybLog.Write(HybLogLevel.Error, failure.Message);
        }).Join(TimeSpan.FromSeconds(1));
    }

    static Exception? DisposeKept(Predicate<Keeper> isChosen)
    {
        Exception? first = null;
        foreach (KeptGraph kept in Keeper.AllKept)
        {
            try
            {
                if (isChosen(kept.Keeper)) kept.Keeper.Dispose();
            }
            catch (InvalidOperationException conflict)
            {
                first ??= conflict;
            }
        }
        return first;
    }

    void ForgetKernels()
    {
        (inlineLaunchers, proxies) = (null, null);
        PrimitiveCall.FreeSpares(this);
    }
}
