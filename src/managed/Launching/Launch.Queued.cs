using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

// What a launch does differently if it has a token, or a task stands for it.
internal sealed partial class Launch
{
    // The settings of this thread's next launch, in place of its runner's.
    [ThreadStatic]
    static LaunchSettings? given;

    internal readonly ref struct GivenSettings
    {
        public void Dispose() => given = null;
    }

    // One attempt of several, or a launch that is verified, is a part of something that cannot begin again.
    bool canPark;

    bool IsParked => settings.Queued?.Parked == this;

    internal static GivenSettings Give(LaunchSettings settings)
    {
        given = settings;
        return default;
    }

    /// <summary>Ends one that is parked. Any thread may.</summary>
    internal void Abandon()
    {
        ClearGraph();
        Free();
    }

    static Launch BeginGiven(HybRunner runner, Kernel kernel, LaunchSettings settings, object? target)
    {
        given = null;
        settings.Token.ThrowIfCancellationRequested();
        if (settings.Token.CanBeCanceled && kernel.InDotNet is null)
            kernel = kernel.Stoppable ??= runner.FindKernel(kernel.Method with { CanStop = true });
        return Begin(runner, kernel, settings, target);
    }

    // All that can stop a kernel in .NET: the body of a loop looks at the token first.
    static void AddTokenToBody(LaunchCall call)
    {
        CancellationToken token = call.GivenSettings.Token;
        if (!token.CanBeCanceled) return;
        ref Argument body = ref call.Arguments[call.Method.GetParameters().Length - 1];
        T Checked<T>(T value) => token.IsCancellationRequested ? throw new OperationCanceledException(token) : value;
        Delegate given = Unsafe.As<byte, Delegate>(ref body.Value);
        body.Copy = new[]
        {
            given switch
            {
                Action<int> loop => (int index) => loop(Checked(index)),
                Action<long> loop => (long index) => loop(Checked(index)),
                Action<int, int> loop => (int row, int column) => loop(Checked(row), column),
                _ => Checked(given),
            },
        };
    }

    // It keeps its place, and copies again what it reaches.
    static Launch Unpark(QueuedLaunch queued)
    {
        Launch launch = queued.Parked!;
        queued.Parked = null;
        launch.turn.CopyAgain();
        launch.graph.Clear();
        return launch;
    }

    // Ahead of all that counts as the launch, since one that is parked comes here again.
    bool TakePlace()
    {
        if (!Gather()) return false;
        settings.Queued!.EndAdmission();
        return true;
    }

    // False if it is parked instead.
    bool TakeTurn()
    {
        turn.Traits = TurnTraits();
        if (!canPark) turn.Take(kernel.Uses, isQuickToCopy: !kernel.WasLarge, settings.Token);
        else if (!turn.TryTake(kernel.Uses, settings.Queued!)) return Park();
        return true;
    }

    // False if it is parked instead. Nothing tells when a lock is free, so it then tries again in a moment.
    bool TakeLocks()
    {
        if (locks.Take(graph, kernel.Uses, waits: !canPark, settings.Token)) return true;
        turn.Park();
        QueuedLaunch queued = settings.Queued!;
        Task.Delay(1).ContinueWith(_ => queued.Wake(), TaskScheduler.Default);
        return Park();
    }

    bool Park()
    {
        locks.End();
        settings.Queued!.Parked = this;
        if (reused == this) reused = null;
        return false;
    }

    unsafe TurnTraits TurnTraits()
    {
        HybEntryPoint* entry = kernel.Satellite.Manifest->EntryPoints + kernel.Index;
        bool isOnGpu = kernel.Satellite.IsGpu, isControlled = settings.IsControlled;
        return new TurnTraits(
            IsOrdered: canPark,
            WaitsHere: isOnGpu && isControlled,
            Heap: isOnGpu && (entry->Needs & HybEntryPoint.NeedsHeap) != 0 ? DeviceScope.Current + 1 : 0,
            settings.Stream,
            ReachesUnlisted: isControlled && (kernel.FollowedPointers is not null || kernel.FollowsPointersOnHost
                || (entry->Traits & HybTraits.UsesAddresses) != 0));
    }
}
