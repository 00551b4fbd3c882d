using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A loop with local state, as a plain parallel loop over workers. Each worker makes a state, runs its share of the
/// indices and merges the state. The methods that hold a loop are inlined, and so see the user's delegates.
/// </summary>
static class Workers
{
    internal const int Unlimited = int.MaxValue;

    // A GPU gets a worker for each thread that it runs at once, within these limits. That keeps its memory busy, and a
    // sum of floats stays accurate. One block of a staged kernel takes no workers.
    const int FewestThreads = 65_536, MostThreads = 270_336, LargestBlock = 1024;

    // Where merges retry or take a lock, each waiting worker also slows the one whose turn it is.
    const int MostWaitingOnGpu = 4096;

    // Enough to even out uneven work, and to fill the lanes of the SIMD flavors.
    const int MostPerCore = 16;

    // A search may be given every index there is, so a loop that can end early runs in ever longer parts.
    const ulong FirstPart = 1 << 20, PartGrowth = 4;

    /// <summary>
    /// <c>written</c> is the body as the user wrote it, which <c>body</c> calls.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static ParallelLoopResult Run<TIndex, TState, TWritten>(TIndex from, TIndex to, ParallelOptions? options,
        Func<TState> start, Func<TIndex, ParallelLoopState, TState, TState> body, Action<TState> finish,
        TWritten written) where TIndex : IBinaryInteger<TIndex>
    {
        LoopExit? exit = Primitive.UsesLoopState(written) ? new LoopExit() : null;
        for (ulong part = FirstPart; ; part = Math.Min(part, ulong.MaxValue / PartGrowth) * PartGrowth)
        {
            bool isLast = exit is null || Primitive.LoopSharing() != Sharing.Joined || Distance(from, to) <= part;
            TIndex end = isLast ? to : from + TIndex.CreateTruncating(part);
            RunPart(from, end, options, start, body, finish, written, exit);
            if (Primitive.OptionsHaveTokens()) options?.CancellationToken.ThrowIfCancellationRequested();
            if (exit is null) return Primitive.LoopResult(true, null);
            if (isLast || exit.Last != LoopExit.Open) return exit.Result;
            from = end;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static ParallelLoopResult RunPart<TIndex, TState, TWritten>(TIndex from, TIndex to, ParallelOptions? options,
        Func<TState> start, Func<TIndex, ParallelLoopState, TState, TState> body, Action<TState> finish,
        TWritten written, LoopExit? exit) where TIndex : IBinaryInteger<TIndex>
    {
        long stateBytes = Primitive.AllocatedBytes(start);
        if (stateBytes < 0 || Primitive.AllocatedBytes(written) != 0)
            return RunOnHeap(from, to, options, start, body, finish, written, exit);

        int workers = Count(Distance(from, to), Loops.Limit(options), stateBytes + Unsafe.SizeOf<TState>(),
            Primitive.HasLoop(written),
            Primitive.MayWait(finish) || Primitive.TakesLock(written), Primitive.LoopSharing());
        int stride = Stride(to, workers);
        return Parallel.For(0, workers, worker =>
        {
            TIndex first = First(from, to, workers, worker, stride), end = End(from, to, workers, worker, stride);
            TIndex step = Step<TIndex>(stride);
            TState state = start();
            try
            {
                // Clamping changes neither bound, but shows the range of the index to the guard.
                for (TIndex index = first < from ? from : first, limit = end < to ? end : to; index < limit; index += step)
                {
                    long number = long.CreateTruncating(index);
                    if (exit is not null && exit.Skips(number)) break;
                    if (Primitive.OptionsHaveTokens() && options is not null && Ends(options)) break;
                    Primitive.NameIteration(number);
                    state = body(index, exit?.StateAt(number)!, state);
                }
            }
            finally
            {
                Merge(finish, state);
            }
        });
    }

    /// <summary>
    /// For a state whose size only a run can tell, or a body that allocates. The first state is made ahead of the loop,
    /// to be measured. What a body allocates may belong to the state, so a worker that has used its part of the heap
    /// merges its state, gives the memory back and starts another.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static ParallelLoopResult RunOnHeap<TIndex, TState, TWritten>(TIndex from, TIndex to, ParallelOptions? options,
        Func<TState> start, Func<TIndex, ParallelLoopState, TState, TState> body, Action<TState> finish,
        TWritten written, LoopExit? exit) where TIndex : IBinaryInteger<TIndex>
    {
        long stateBytes = Primitive.AllocatedBytes(start);
        bool hasMeasured = stateBytes < 0 && Primitive.LoopSharing() == Sharing.Joined && from < to;
        TState measured = default!;
        if (hasMeasured)
        {
            long before = HeapUsed();
            measured = start();
            stateBytes = HeapUsed() - before;
        }
        int workers = Count(Distance(from, to), Loops.Limit(options), Math.Max(stateBytes, 0) + Unsafe.SizeOf<TState>(),
            Primitive.HasLoop(written), Primitive.MayWait(finish) || Primitive.TakesLock(written),
            Primitive.LoopSharing());
        int stride = Stride(to, workers);
        bool freesHeap = Primitive.LoopFreesHeap();
        return Parallel.For(0, workers, worker =>
        {
            TIndex first = First(from, to, workers, worker, stride), end = End(from, to, workers, worker, stride);
            long empty = HeapUsed(), allowance = HeapAllowance(workers);
            for (TIndex index = first; index < end;)
            {
                TState state = hasMeasured && index == from ? measured : start();
                long full = HeapUsed() + allowance;
                try
                {
                    for (; index < end && !(freesHeap && HeapUsed() > full); index += Step<TIndex>(stride))
                    {
                        long number = long.CreateTruncating(index);
                        if (exit is not null && exit.Skips(number)) break;
                        if (Primitive.OptionsHaveTokens() && options is not null && Ends(options)) break;
                        Primitive.NameIteration(number);
                        state = body(index, exit?.StateAt(number)!, state);
                    }
                }
                finally
                {
                    Merge(finish, state);
                }
                if (freesHeap) RewindHeap(empty);
                if (exit is not null && exit.Skips(long.CreateTruncating(index))) break;
                if (Primitive.OptionsHaveTokens() && options is not null && Ends(options)) break;
            }
        });
    }

    // As in .NET, also after a fault. Where this is empty, the loop is under no handler.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static void Merge<TState>(Action<TState> finish, TState state)
    {
        if (typeof(TState) != typeof(NoState)) finish(state);
    }

    static bool Ends(ParallelOptions options) => options.CancellationToken.IsCancellationRequested;

    internal static ulong Distance<TIndex>(TIndex from, TIndex to) where TIndex : IBinaryInteger<TIndex> =>
        from < to ? ulong.CreateTruncating(to) - ulong.CreateTruncating(from) : 0;

    /// <summary>No more than <c>count</c>, so that no state is merged without an iteration.</summary>
    internal static int Count(ulong count, int most, long stateBytes, bool isBodyLong, bool mayMergeWait,
        Sharing sharing)
    {
        float wanted = sharing == Sharing.None ? 1
            : sharing == Sharing.Grid && !mayMergeWait ? GridThreads()
            : Primitive.IsGpu() ? WantedOnGpu(count, stateBytes, isBodyLong, mayMergeWait)
            : WantedOnCpu(count, stateBytes, isBodyLong);
        ulong workers = wanted < 1 ? 1 : wanted < most ? (ulong)wanted : (ulong)most;
        return (int)Math.Min(workers, count);
    }

    // The iterations take count * iteration / workers and the merges workers * merge, in nanoseconds on an H200.
    // The sum is least where the two are equal. A block or a warp combines its atomic additions.
    static float WantedOnGpu(float count, float stateBytes, bool isBodyLong, bool mayMergeWait)
    {
        float iteration = isBodyLong ? 20_000 : 150;
        float merge = mayMergeWait ? 3000 + 100 * stateBytes : 0.125f + stateBytes / 128;
        float most = mayMergeWait ? MostWaitingOnGpu
            : Math.Min(Math.Max(GridThreads() - LargestBlock, FewestThreads), MostThreads);
        float affordable = HeapSize() / 4 / stateBytes;
        if (affordable > 0 && affordable < most) most = affordable;
        float best = MathF.Sqrt(count * iteration / merge);
        return best < most ? best : most;
    }

    // Each core gets a worker, and more only while their states cost little beside the iterations.
    static float WantedOnCpu(float count, float stateBytes, bool isBodyLong)
    {
        float cheap = count * (isBodyLong ? 64 : 1) / (16 + stateBytes), cores = Cores();
        return cores * Math.Clamp(MathF.Floor(cheap / cores), 1, MostPerCore);
    }

    // The chunks of the heap grow by doubling, which can take twice what is asked for.
    static long HeapAllowance(int workers) => Math.Min(HeapSize() / 4 / workers, 1 << 20);

    // A GPU reads fastest where neighbouring workers have neighbouring indices. With a stride of 1 each worker has a
    // range instead, which suits a core, and cannot overflow at the end of the index type.
    static int Stride<TIndex>(TIndex to, int workers) where TIndex : IBinaryInteger<TIndex> =>
        Primitive.IsGpu() && to + TIndex.CreateTruncating(workers) > to ? workers : 1;

    static TIndex Step<TIndex>(int stride) where TIndex : IBinaryInteger<TIndex> =>
        Primitive.IsGpu() ? TIndex.CreateTruncating(stride) : TIndex.One;

    static TIndex First<TIndex>(TIndex from, TIndex to, int workers, int worker, int stride)
        where TIndex : IBinaryInteger<TIndex> =>
        from + TIndex.CreateTruncating(stride == 1 ? RangeStart(Distance(from, to), workers, worker) : (uint)worker);

    static TIndex End<TIndex>(TIndex from, TIndex to, int workers, int worker, int stride)
        where TIndex : IBinaryInteger<TIndex> => stride == 1 ? First(from, to, workers, worker + 1, stride) : to;

    [Native("range_start")] static extern ulong RangeStart(ulong count, int ranges, int range);
    [Native("cpu_cores")] static extern int Cores();
    [Native("grid_threads")] static extern long GridThreads();
    [Native("heap_size")] static extern long HeapSize();
    [Native("heap_used")] static extern long HeapUsed();
    [Native("heap_rewind")] static extern void RewindHeap(long used);
}

/// <summary>The state of a loop that needs workers for another reason.</summary>
enum NoState : byte;

/// <summary>Who runs a parallel loop. The same as LoopSharing in the transcoder's opcodes.h.</summary>
enum Sharing
{
    /// <summary>The thread that comes to it, as with a loop inside another.</summary>
    None,

    /// <summary>Any number of threads, while the code around it runs once.</summary>
    Joined,

    /// <summary>The threads of the user's grid, which also run the code around it.</summary>
    Grid,
}
