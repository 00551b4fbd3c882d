using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

// How threads share a graph, much as in a parallel copying collector. The launching thread walks alone until enough
// work is waiting, and then all walk together until it is done or the table or the image is full. Those grow only
// between such rounds.
internal sealed unsafe partial class Graph
{
    // Less is not worth waking other threads for.
    const int SharedTasks = 8, SharedBytes = 1 << 19;

    const int MostWalkers = 32;

    readonly object gate = new();
    readonly Stack<Batch> waiting = new(), unused = new();

    // Runs whose elements are not yet copied.
    readonly Queue<int> slices = new();

    Walker[] walkers;
    int walkerCount = 1, device;
    bool hasIdleWalker;
    volatile bool shouldStop;
    long wantedBytes, wantedItems;

    internal Run[] Runs = new Run[8];
    internal int RunCount;

    internal bool IsShared { get; private set; }

    /// <summary>Walkers then return as soon as they can, and keep what they have not done.</summary>
    internal bool ShouldStop => shouldStop;

    /// <summary>Excludes other walkers, if there are any.</summary>
    internal readonly ref struct Guard(object? gate)
    {
        public void Dispose()
        {
            if (gate is not null) Monitor.Exit(gate);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Guard Lock()
    {
        if (!IsShared) return default;
        Monitor.Enter(gate);
        return new Guard(gate);
    }

    internal void ForEachRun(IRunVisitor visitor)
    {
        bool isShared = RunCount >= SharedTasks && Math.Max(Image.Size, ImageSize) >= SharedBytes;
        foreach (ref readonly Run run in Runs.AsSpan(0, RunCount))
        {
            if (run.IsStatic || !isShared) visitor.Visit(run);
        }
        if (isShared) VisitOnAllCores(visitor);
    }

    /// <summary>Hands out numbers. False if the walker must stop for the table to grow.</summary>
    internal bool TryTakeNumbers(out int first, out int end)
    {
        using (Lock())
        {
            while (!Items.TryReserve(out first, out end))
            {
                if (IsShared) return Stop();
                Items.MakeRoom(end - first);
            }
        }
        Items.Allocate(first);
        return true;
    }

    /// <summary>
    /// Hands out bytes of the image, of no particular value. False if the walker must stop for it to grow.
    /// </summary>
    internal bool TryTakeBytes(long size, out long start)
    {
        using Guard guard = Lock();
        start = (Image.Size + Walker.Alignment - 1) & -Walker.Alignment;
        if (IsShared && start + size > Image.Capacity)
        {
            wantedBytes = Math.Max(wantedBytes, size);
            return Stop();
        }
        Image.Resize(start + size);
        return true;
    }

    internal void AddRun(in Run run)
    {
        using Guard guard = Lock();
        if (RunCount == Runs.Length) Array.Resize(ref Runs, RunCount * 2);
        Runs[RunCount] = run;
        Runs[RunCount++].Origin = Origin;
    }

    /// <summary>Leaves the elements of a long sequence to whoever has time. The caller holds the lock.</summary>
    internal void AddSlices(int number)
    {
        Item item = Items[number];
        Layout layout = item.Layout;
        long count = item.Count, length = Math.Max(1, Walker.SliceBytes / layout.DeviceSize);
        for (long from = 0; from < count; from += length)
        {
            long to = Math.Min(from + length, count);
            slices.Enqueue(RunCount);
            var run = new Run { First = number, End = number + 1, From = from, To = to };
            AddRun(run with { Start = item.Offset, BaselineSize = (to - from) * layout.WrittenSize });
        }
        if (layout.HasReferences) wantedItems += count;
        StopIfWorkWaits();
    }

    /// <summary>Takes a full batch for whoever has time, and gives an empty one.</summary>
    internal Batch Share(Batch full)
    {
        using Guard guard = Lock();
        waiting.Push(full);
        StopIfWorkWaits();
        return unused.TryPop(out Batch? empty) ? empty : new Batch();
    }

    /// <summary>
    /// Swaps an empty batch for one that waits, or else gives a slice. The newest batch goes first, which keeps them
    /// few.
    /// </summary>
    internal bool TryTakeWork(ref Batch batch, out Run slice)
    {
        using Guard guard = Lock();
        slice = default;
        if (waiting.Count > 0)
        {
            unused.Push(batch);
            batch = waiting.Pop();
            return true;
        }
        if (slices.Count > 0) slice = Runs[slices.Dequeue()];
        else hasIdleWalker = true;
        return slice.To > 0;
    }

    bool Stop()
    {
        shouldStop = true;
        return false;
    }

    bool IsWorthSharing(int busyWalkers) => waiting.Count + slices.Count + busyWalkers >= SharedTasks
        && Environment.ProcessorCount > 1 && (Options & GraphOptions.LinksAllPointers) == 0;

    void StopIfWorkWaits()
    {
        if ((hasIdleWalker || !IsShared) && IsWorthSharing(0)) Stop();
    }

    void Walk()
    {
        while (true)
        {
            int busy = 0;
            foreach (Walker walker in walkers.AsSpan(0, walkerCount)) busy += walker.IsBusy ? 1 : 0;
            if (busy + waiting.Count + slices.Count == 0) break;
            shouldStop = hasIdleWalker = false;
            if (IsWorthSharing(busy)) WalkOnAllCores();
            else foreach (Walker walker in walkers.AsSpan(0, walkerCount)) walker.Walk();
        }
        foreach (Walker walker in walkers.AsSpan(0, walkerCount)) walker.EndRun();
    }

    void WalkOnAllCores()
    {
        walkerCount = Math.Min(Environment.ProcessorCount, MostWalkers);
        while (walkers.Length < walkerCount) walkers = [.. walkers, new Walker(this)];
        Items.MakeRoom(wantedItems + 2L * walkerCount * ItemTable.SegmentSize);
        Image.Reserve(Image.Size + wantedBytes + 2L * walkerCount * Walker.BlockBytes);
        if (Satellite.IsGpu) device = DeviceScope.Current;
        (wantedItems, wantedBytes, IsShared) = (0, 0, true);
        try
        {
            SharedLoop.Run(walkerCount, WalkAsOneOfMany);
        }
        finally
        {
            IsShared = false;
        }
    }

    void WalkAsOneOfMany(int walker)
    {
        try
        {
            // Resident arrays have a device object on each GPU.
            using DeviceScope scope = Satellite.IsGpu ? new DeviceScope(device) : default;
            walkers[walker].Walk();
        }
        catch
        {
            Stop();
            throw;
        }
    }

    void VisitOnAllCores(IRunVisitor visitor) => SharedLoop.Run(RunCount, index =>
    {
        if (!Runs[index].IsStatic) visitor.Visit(Runs[index]);
    });

    /// <summary>All items so far are numbered below the result, and no later one is.</summary>
    int EndNumbers()
    {
        if (walkerCount == 1) return walkers[0].NextNumber;
        foreach (Walker walker in walkers.AsSpan(0, walkerCount)) walker.DropNumbers();
        return Items.Reserved;
    }

    void ClearWork()
    {
        foreach (Walker walker in walkers.AsSpan(0, walkerCount)) walker.Clear();
        waiting.Clear();
        slices.Clear();
        (walkerCount, RunCount, wantedBytes, wantedItems) = (1, 0, 0, 0);
    }
}
