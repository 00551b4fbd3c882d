using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

// Where: its launches and its kernels.
public static partial class HybPrimitives
{
    static int SelectAll<T>(HybRunner runner, Elements<T> values, Elements<T> results, Elements<int>? count,
        Func<T, bool> predicate) where T : unmanaged
    {
        RequireMatch(values, results.Take(Math.Min(results.Count, values.Count)), nameof(results));
        if (count is not null) RequireOne(count.Value, nameof(count));
        results = results.Take(values.Count);
        PrimitiveCall call = new(runner, returnsValue: count is null);
        // Only as many results come back as have passed, if the host knows that number.
        Elements<T> staged = count is null ? StageOutput(call, results) : Stage(call, results);
        int[] passed = [0];
        Select(call, values, staged, count ?? passed, predicate);
        Unstage(call, count is null ? staged.Take(passed[0]) : staged, results);
        call.Finish();
        return passed[0];
    }

    static Elements<T> SelectNew<T>(HybRunner runner, Elements<T> values, Func<T, bool> predicate,
        Func<int, Elements<T>> create) where T : unmanaged
    {
        PrimitiveCall call = new(runner, returnsValue: true);
        Elements<T> staged = call.Borrow<T>(values.Count);
        int[] passed = [0];
        Select(call, values, staged, passed, predicate);
        int count = passed[0];
        Elements<T> results = create(count);
        if (results.Ordinary is null) staged.Part.Array.Slice(0, count).CopyTo(results.Part.Array);
        else Unstage(call, staged.Take(count), results);
        call.Finish();
        return results;
    }

    static void Select<T>(PrimitiveCall call, Elements<T> values, Elements<T> results, Elements<int> passed,
        Func<T, bool> predicate) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(predicate);
        RequireIndexable(values);
        if (!call.IsOnGpu)
        {
            int tiles = TilesOf(values.Count);
            call.Bind(SelectOnCpu.Select<T>)(values, results, passed, values.StartsAt(results), predicate,
                call.Borrow<ulong>(tiles * SelectOnCpu.MarksPerTile).Part.Array, call.Borrow<int>(tiles).Part.Array);
            return;
        }
        values = Stage(call, values);
        if (values.Overlaps(results))
        {
            Elements<T> copy = call.Borrow<T>(values.Count);
            call.Bind(SelectOnGpu.Copy<T>)(values.Part.AsView(), copy.Part.AsView());
            values = copy;
        }
        int blocks = (int)((Math.Max(values.Count, 1) - 1) / SelectOnGpu.BlockLength<T>() + 1);
        ResidentArrayGeneric<long> reports = call.Borrow<long>(blocks).Part.Array;
        if (blocks > 1) call.Bind(SelectOnGpu.ClearReports)(reports, blocks);
        call.Bind(SelectOnGpu.Select<T>, blocks, SelectOnGpu.BlockThreads)(
            values.Part, results.Part, passed, predicate, reports);
    }

    /// <summary>One pass marks the values that pass with a bit each, and a second moves them.</summary>
    [HybridizerIgnore("CUDA")]
    internal static class SelectOnCpu
    {
        internal const int MarksPerTile = TileLength / Bits;

        const int Bits = 64;

        [EntryPoint]
        internal static void Select<T>(Elements<T> values, Elements<T> results, Elements<int> passed, bool isInPlace,
            Func<T, bool> predicate, ResidentArrayGeneric<ulong> marks, ResidentArrayGeneric<int> starts)
            where T : unmanaged
        {
            int tiles = TilesOf(values.Count), total = 0;
            Parallel.For(0, tiles, tile =>
                starts[tile] = Mark(TileOf(values, tile), predicate, marks.AsSpan(tile * MarksPerTile, MarksPerTile)));
            for (int tile = 0; tile < tiles; tile++) (starts[tile], total) = (total, total + starts[tile]);
            // In place, a tile's results may go where an earlier tile's values still are.
            int tilesEach = isInPlace ? Math.Max(tiles, 1) : 1, count = total;
            Parallel.For(0, tiles / tilesEach, part =>
            {
                for (int tile = part * tilesEach; tile < (part + 1) * tilesEach; tile++)
                    Move(TileOf(values, tile), marks.AsReadOnlySpan(tile * MarksPerTile, MarksPerTile),
                        results.AsSpan(starts[tile], count - starts[tile]));
            });
            passed.AsSpan(0, 1)[0] = count;
        }

        static int Mark<T>(ReadOnlySpan<T> values, Func<T, bool> predicate, Span<ulong> marks)
        {
            int count = 0;
            for (int start = 0; start < values.Length; start += Bits)
            {
                ReadOnlySpan<T> group = values.Slice(start, Math.Min(Bits, values.Length - start));
                ulong word = 0;
                for (int bit = 0; bit < group.Length; bit++) word |= (predicate(group[bit]) ? 1UL : 0) << bit;
                marks[start / Bits] = word;
                count += BitOperations.PopCount(word);
            }
            return count;
        }

        static void Move<T>(ReadOnlySpan<T> values, ReadOnlySpan<ulong> marks, Span<T> results)
        {
            for (int start = 0, next = 0; start < values.Length; start += Bits)
            {
                for (ulong word = marks[start / Bits]; word != 0; word &= word - 1)
                    results[next++] = values[start + BitOperations.TrailingZeroCount(word)];
            }
        }
    }

    /// <summary>
    /// One kernel, with a decoupled look-back: each block reports its own count, and adds up earlier blocks' reports
    /// until it finds one that already covers all before it. It then reads its values again, from the cache. A warp that
    /// runs no predicate looks back, so that a fault cannot leave later blocks waiting.
    /// </summary>
    [HybridizerIgnore("OMP AVX AVX512")]
    internal static class SelectOnGpu
    {
        internal const int BlockThreads = 512;

        const int Selectors = BlockThreads / WarpLength - 1, StripeLength = WarpLength * RunLength;

        // While one block looks back, the others of its multiprocessor keep the memory busy.
        const int BlocksAtOnce = 3;

        // A report is a count and one of these, or 0 until there is one.
        const int OwnCount = 1, RunningCount = 2, KindBits = 2;

        // Reports that are read too early only hold up their writers. These are 512 and 256 ns.
        const int FirstPause = 4, LaterPause = 3;

        static int Lane => threadIdx.x % WarpLength;

        internal static int BlockLength<T>() => Selectors * Stripes<T>() * StripeLength;

        // Of each warp: as many as the cache holds for all blocks.
        static int Stripes<T>() => Unsafe.SizeOf<T>() <= sizeof(int) ? 2 : 1;

        [EntryPoint]
        internal static void Copy<T>(ResidentView<T> source, ResidentView<T> target) where T : unmanaged =>
            Parallel.For(0, target.Length, i => target[i] = source[i]);

        [EntryPoint]
        internal static void ClearReports(ResidentArrayGeneric<long> reports, int count) =>
            Parallel.For(0, count, block => reports[block] = 0);

        [EntryPoint, LaunchBounds(BlockThreads, BlocksAtOnce)]
        internal static void Select<T>(ResidentPart<T> values, ResidentPart<T> results, Elements<int> passed,
            Func<T, bool> predicate, ResidentArrayGeneric<long> reports) where T : unmanaged
        {
            int[] starts = new SharedMemoryAllocator<int>().allocate(Selectors);
            int warp = threadIdx.x / WarpLength, most = Stripes<T>() * StripeLength;
            long first = Math.Min((long)blockIdx.x * BlockLength<T>() + warp * most, values.Count);
            int length = warp < Selectors ? (int)Math.Min(values.Count - first, most) : 0;
            ReadOnlySpan<T> own = values.AsReadOnlySpan(first, length);
            uint marks = 0;
            for (int start = 0; start < own.Length; start += StripeLength)
                marks |= Mark(own, start, predicate) << start / WarpLength;
            int count = SumInWarp(BitOperations.PopCount(marks));
            if (Lane == 0 && warp < Selectors) starts[warp] = count;
            CUDAIntrinsics.__syncthreads();
            if (warp == Selectors) FindStarts(starts, reports.AsSpan(0, gridDim.x), passed);
            CUDAIntrinsics.__syncthreads();
            if (own.IsEmpty) return;

            ref T target = ref results.AsSpan(starts[warp], own.Length)[0];
            for (int start = 0; start < own.Length; start += StripeLength)
                target = ref Move(LoadStriped(own, start), marks >> start / WarpLength, ref target);
        }

        // Unlike a tile's reduction, it need not ask how many threads there are.
        static int SumInWarp(int value)
        {
            for (uint distance = 1; distance < Warp.Size; distance *= 2)
                value += Warp.Shuffle(uint.MaxValue, value, (uint)Lane ^ distance);
            return value;
        }

        static uint Mark<T>(ReadOnlySpan<T> values, int start, Func<T, bool> predicate)
        {
            uint marks = 0;
            if (start + StripeLength > values.Length)
            {
                for (int i = start + Lane; i < values.Length; i += WarpLength)
                    marks |= (predicate(values[i]) ? 1U : 0) << (i - start) / WarpLength;
                return marks;
            }
            Run<T> run = LoadStriped(values, start);
            for (int round = 0; round < RunLength; round++) marks |= predicate(run[round]) ? 1U << round : 0;
            return marks;
        }

        /// <summary>Gives the next free place.</summary>
        static ref T Move<T>(Run<T> run, uint marks, ref T target)
        {
            uint earlierLanes = (1U << Lane) - 1, next = 0;
            for (int round = 0; round < RunLength; round++)
            {
                bool passes = (marks & 1U << round) != 0;
                uint votes = Warp.Ballot(uint.MaxValue, passes);
                if (passes) Unsafe.Add(ref target, next + uint.PopCount(votes & earlierLanes)) = run[round];
                next += uint.PopCount(votes);
            }
            return ref Unsafe.Add(ref target, next);
        }

        /// <summary>Turns each warp's count into where its results start.</summary>
        static void FindStarts(int[] starts, Span<long> reports, Elements<int> passed)
        {
            Tile warp = new(Warp.Size);
            int own = Lane < Selectors ? starts[Lane] : 0;
            int inBlock = Collectives<int, Addition<int>>.ExclusiveScan(warp, own, 0, default);
            int count = warp.Shuffle(inBlock, Selectors);
            if (Lane == 0) RelaxedAccess.Store(ref reports[blockIdx.x], (long)count << KindBits | OwnCount);
            int before = CountBefore(reports);
            if (Lane < Selectors) starts[Lane] = before + inBlock;
            if (Lane != 0) return;
            RelaxedAccess.Store(ref reports[blockIdx.x], (long)(before + count) << KindBits | RunningCount);
            if (blockIdx.x == gridDim.x - 1) passed.AsSpan(0, 1)[0] = before + count;
        }

        static int CountBefore(Span<long> reports)
        {
            if (blockIdx.x > 0) RelaxedAccess.Pause(FirstPause);
            for (int block = blockIdx.x - 1 - Lane, sum = 0; ; block -= WarpLength)
            {
                long report = RunningCount;
                while (block >= 0 && (report = RelaxedAccess.Load(in reports[block])) == 0)
                    RelaxedAccess.Pause(LaterPause);
                uint running = Warp.Ballot(uint.MaxValue, (report & RunningCount) != 0);
                if (Lane <= BitOperations.TrailingZeroCount(running)) sum += (int)(report >> KindBits);
                if (running != 0) return SumInWarp(sum);
            }
        }
    }
}

/// <summary>In kernels, accesses that other threads see whole, and that order no others.</summary>
internal static class RelaxedAccess
{
    internal static T Load<T>(in T source) => source;

    internal static void Store<T>(ref T target, T value) => target = value;

    /// <summary>Sleeps for 32 ns times two to this power.</summary>
    internal static void Pause(int power) { }
}
