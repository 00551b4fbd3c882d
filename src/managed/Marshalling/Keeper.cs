using System;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Keeps a root on the device, as one <see cref="KeptGraph"/> after another. It is apart from the program's handle, so
/// that the collector can tell when that has been dropped.
/// </summary>
internal sealed class Keeper(object runner, Satellite satellite, Func<DeviceScope> enterDevice, object root,
    object handle)
{
    static readonly object ListGate = new();
    static volatile KeptGraph[] allKept = [];
    static long count;

    readonly WeakReference weakHandle = new(handle);
    KeptGraph? current;
    volatile bool isStale;
    bool hasReportedConflict;

    /// <summary>Of every runner, in the order of <see cref="Number"/>.</summary>
    internal static KeptGraph[] AllKept => allKept;

    /// <summary>Whoever takes several gates does so in this order.</summary>
    internal long Number { get; } = Interlocked.Increment(ref count);

    /// <summary>Launches share it. A refresh has it alone.</summary>
    internal ReaderWriterLockSlim Gate { get; } = new();

    internal object Runner => runner;

    internal Satellite Satellite => satellite;

    internal object? Handle => weakHandle.Target;

    internal bool IsDisposed => current is null;

    /// <summary>
    /// The host has what a launch wrote and the device's copy lacks, so that must be replaced before its next use.
    /// </summary>
    internal bool IsStale { get => isStale; set => isStale = value; }

    /// <summary>Launches that are under way know nothing of it yet, so it takes a turn among them.</summary>
    internal void Start()
    {
        using DeviceScope scope = enterDevice();
        var turn = new Turn(new Graph());
        try
        {
            Replace(new KeptGraph(this, root, turn.Graph, turn));
        }
        finally
        {
            turn.Leave();
        }
    }

    /// <summary>Before a launch that may write the device's copy.</summary>
    internal void NoteWrite() => (current!.IsChanged, hasReportedConflict) = (true, false);

    internal void RefreshHost() => Alone(() => Merge(givesWay: false));

    /// <summary>With <paramref name="isAsked"/> false, only if it is stale.</summary>
    internal void RefreshDevice(bool isAsked) => Alone(() =>
    {
        if (current!.IsRetired || !(isAsked || IsStale)) return;
        Merge(givesWay: isAsked && hasReportedConflict);
        Upload();
    });

    /// <summary>
    /// After a conflict launches use the host's objects again, but the kernels' values can still be fetched.
    /// </summary>
    internal void Dispose() => Alone(() =>
    {
        try
        {
            Merge(givesWay: hasReportedConflict);
            current!.IsChanged = false;
        }
        finally
        {
            if (current!.IsChanged) List(current, null);
            else Replace(null);
        }
    });

    /// <summary>The caller has the gate alone. The write-back knows the graphs of its launch.</summary>
    internal void Merge(WriteBack writeBack, bool givesWay = false)
    {
        current!.MergeIntoHost(writeBack);
        // Such a pointer leads nowhere once its launch has ended.
        if (writeBack.PointsOutside) IsStale = true;
        if (writeBack.Conflict is not { } place || givesWay) return;
        hasReportedConflict = true;
        throw new InvalidOperationException(current.Graph.Explain(
            $"both the host and a kernel have changed {place} since the last refresh. All other writes have come " +
            "back. To get the kernel's value, put the old one back and call RefreshHost; to keep the host's, call " +
            "RefreshDevice or Dispose now"));
    }

    void Merge(bool givesWay)
    {
        if (!current!.IsChanged) return;
        var writeBack = new WriteBack();
        writeBack.AddSent(current.Graph);
        Merge(writeBack, givesWay);
        if (writeBack.Failure is { } failure) throw failure;
    }

    void Upload()
    {
        using DeviceScope scope = enterDevice();
        bool wasStale = IsStale;
        IsStale = false;
        try
        {
            Replace(new KeptGraph(this, root, new Graph(), turn: null));
        }
        catch
        {
            if (wasStale) IsStale = true;
            throw;
        }
    }

    void Alone(Action work)
    {
        Gate.EnterWriteLock();
        try
        {
            if (current is not null) work();
        }
        finally
        {
            Gate.ExitWriteLock();
        }
    }

    void Replace(KeptGraph? next)
    {
        List(current, next);
        KeptGraph? old = current;
        current = next;
        old?.Dispose();
    }

    void List(KeptGraph? old, KeptGraph? next)
    {
        lock (ListGate)
        {
            KeptGraph[] all = Array.FindAll(allKept, kept => kept != old);
            if (next is not null
                && Array.Exists(all, kept => kept.Keeper.Runner == runner && next.SharesDataWith(kept)))
            {
                next.Dispose();
                throw new InvalidOperationException(
                    "Part of this graph is already kept resident. Keep one object that reaches both.");
            }
            if (next is not null) all = [.. all, next];
            Array.Sort(all, (first, second) => first.Keeper.Number.CompareTo(second.Keeper.Number));
            allKept = all;
            if (old is not null) old.IsRetired = true;
        }
    }
}
