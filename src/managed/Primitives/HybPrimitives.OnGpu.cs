using System;
using System.Numerics;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

public static partial class HybPrimitives
{
    /// <summary>Kernels with a block for each tile or part. A block has as many threads as there are digits.</summary>
    [HybridizerIgnore("OMP AVX AVX512")]
    internal static class OnGpu
    {
        static int OwnRun => threadIdx.x * RunLength;

        [EntryPoint]
        internal static void ReduceEachTile<T, TCombination>(ResidentPart<T> values, ResidentPart<T> totals, T identity,
            TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T>
        {
            T total = ReduceRun(LoadRun(TileOf(values, blockIdx.x), OwnRun, identity), operation);
            total = Collectives<T, TCombination>.ReduceBlock(total, operation);
            if (threadIdx.x == 0) totals.AsSpan(blockIdx.x, 1)[0] = total;
        }

        [EntryPoint]
        internal static void ScanEachTile<T, TCombination>(ResidentPart<T> values, ResidentPart<T> carries,
            ResidentPart<T> results, bool isInclusive, T identity, TCombination operation)
            where T : unmanaged where TCombination : struct, ICombination<T>
        {
            T carry = carries.Count == 0 ? identity : carries.AsReadOnlySpan(blockIdx.x, 1)[0];
            ReadOnlySpan<T> own = TileOf(values, blockIdx.x);
            Run<T> run = LoadRun(own, OwnRun, identity);
            T before = Collectives<T, TCombination>.ExclusiveScanBlock(ReduceRun(run, operation), carry, operation);
            StoreRun(results.AsSpan(StartOfTile(blockIdx.x), own.Length), OwnRun,
                ScanRun(run, before, isInclusive, operation));
        }

        [EntryPoint, LaunchBounds(MaxThreadsPerBlock = LargestBlock)]
        internal static void Locate<T, TCombination>(ResidentPart<T> values, ResidentPart<T> extremes,
            Elements<int> found, T identity, TCombination operation)
            where T : unmanaged, INumber<T> where TCombination : struct, ICombination<T>
        {
            int tile = LocateInBlock(extremes.AsReadOnlySpan(0, (int)extremes.Count), identity, operation);
            int index = tile * TileLength + LocateInBlock(TileOf(values, tile), identity, operation);
            if (threadIdx.x == 0) found.AsSpan(0, 1)[0] = index;
        }

        static int LocateInBlock<T, TCombination>(ReadOnlySpan<T> values, T identity, TCombination operation)
            where T : unmanaged, INumber<T> where TCombination : struct, ICombination<T>
        {
            var (own, index) = FirstExtreme(values, threadIdx.x, LargestBlock, identity, operation);
            bool wins = IsSame(own, Collectives<T, TCombination>.ReduceBlock(own, operation));
            return Collectives<int, Minimum<int>>.ReduceBlock(wins ? index : int.MaxValue, default);
        }

        [EntryPoint]
        internal static void CountDigitsByPart<TKey>(Partition partition, int shift, ResidentPart<TKey> keys,
            ResidentArrayGeneric<int> counts) where TKey : unmanaged, INumber<TKey>
        {
            int[] own = Shared<int>(Digits);
            own[threadIdx.x] = 0;
            CUDAIntrinsics.__syncthreads();
            ReadOnlySpan<TKey> part = keys.AsReadOnlySpan(partition.StartOf(blockIdx.x), partition.LengthOf(blockIdx.x));
            for (int start = OwnRun; start < part.Length; start += TileLength)
            {
                Run<TKey> run = LoadRun(part, start, default);
                int length = Math.Min(part.Length - start, RunLength);
                for (int i = 0; i < RunLength; i++)
                {
                    if (i < length) Interlocked.Increment(ref own[DigitOf(run[i], shift)]);
                }
            }
            CUDAIntrinsics.__syncthreads();
            counts[threadIdx.x * partition.Parts + blockIdx.x] = own[threadIdx.x];
        }

        // Each tile is put in order in shared memory first, so that neighbouring threads write neighbouring places.
        [EntryPoint]
        internal static void MoveKeysByPart<TKey, TItem>(Partition partition, int shift,
            ResidentArrayGeneric<int> places, ResidentPart<TKey> keys, ResidentPart<TKey> movedKeys,
            ResidentPart<TItem> items, ResidentPart<TItem> movedItems)
            where TKey : unmanaged, INumber<TKey> where TItem : unmanaged
        {
            TKey[] tile = Shared<TKey>(TileLength);
            int[] warpCounts = Shared<int>(Warps * Digits), offsets = Shared<int>(Digits);
            ushort[] ranks = Shared<ushort>(TileLength), order = Shared<ushort>(TileLength);
            Span<TKey> keyTarget = movedKeys.AsSpan(0, (int)keys.Count);
            Span<TItem> itemTarget = items.Count == 0 ? default : movedItems.AsSpan(0, (int)items.Count);
            int thread = threadIdx.x, place = places[thread * partition.Parts + blockIdx.x];
            long end = partition.StartOf(blockIdx.x + 1);
            for (long start = partition.StartOf(blockIdx.x); start < end; start += TileLength)
            {
                int length = (int)Math.Min(end - start, TileLength);
                LoadTile(keys.AsReadOnlySpan(start, length), tile);
                RankInWarp(tile, length, shift, ranks, warpCounts);
                CUDAIntrinsics.__syncthreads();

                var (first, count) = StartWarps(warpCounts);
                offsets[thread] = place - first;
                place += count;
                CUDAIntrinsics.__syncthreads();

                for (int round = 0, i = OwnKey; round < RunLength && i < length; round++, i += WarpLength)
                    order[warpCounts[WarpStart + DigitOf(tile[i], shift)] + ranks[i]] = (ushort)i;
                CUDAIntrinsics.__syncthreads();

                for (int position = thread; position < length; position += Threads)
                {
                    int i = order[position], target = offsets[DigitOf(tile[i], shift)] + position;
                    keyTarget[target] = tile[i];
                    if (!itemTarget.IsEmpty) itemTarget[target] = items.AsReadOnlySpan(start, length)[i];
                }
                CUDAIntrinsics.__syncthreads();
            }
        }

        /// <summary>The thread's first. A warp takes its 512 neighbouring keys of a tile 32 at a time.</summary>
        static int OwnKey => threadIdx.x / WarpLength * (WarpLength * RunLength) + threadIdx.x % WarpLength;

        /// <summary>Of the warp's row of counts.</summary>
        static int WarpStart => threadIdx.x / WarpLength * Digits;

        static T[] Shared<T>(int length) where T : struct => new SharedMemoryAllocator<T>().allocate(length);

        static void LoadTile<TKey>(ReadOnlySpan<TKey> keys, TKey[] tile)
        {
            Run<TKey> own = LoadStriped(keys, OwnKey - threadIdx.x % WarpLength);
            for (int round = 0; round < RunLength; round++) tile[OwnKey + round * WarpLength] = own[round];
        }

        /// <summary>Counts the warp's keys of each digit, and ranks each key among them.</summary>
        static void RankInWarp<TKey>(TKey[] tile, int length, int shift, ushort[] ranks, int[] warpCounts)
            where TKey : unmanaged, INumber<TKey>
        {
            int lane = threadIdx.x % WarpLength;
            for (int digit = lane; digit < Digits; digit += WarpLength) warpCounts[WarpStart + digit] = 0;
            for (int round = 0, i = OwnKey; round < RunLength; round++, i += WarpLength)
            {
                // What lies past the end gets the last digit, so that it comes after every key.
                int digit = i < length ? DigitOf(tile[i], shift) : Digits - 1;
                uint peers = LanesWith(digit), earlierPeers = peers & ((1U << lane) - 1);
                Warp.Sync(uint.MaxValue);
                int earlier = warpCounts[WarpStart + digit];
                ranks[i] = (ushort)(earlier + BitOperations.PopCount(earlierPeers));
                Warp.Sync(uint.MaxValue);
                if (earlierPeers == 0) warpCounts[WarpStart + digit] = earlier + BitOperations.PopCount(peers);
            }
        }

        static uint LanesWith(int digit)
        {
            uint lanes = uint.MaxValue;
            for (int bit = 0; bit < 8; bit++)
            {
                bool isSet = (digit >> bit & 1) != 0;
                uint votes = Warp.Ballot(uint.MaxValue, isSet);
                lanes &= isSet ? votes : ~votes;
            }
            return lanes;
        }

        /// <summary>
        /// Turns each warp's count of the thread's digit into where those keys start in the ordered tile. Gives where
        /// the digit starts, and its count.
        /// </summary>
        static (int First, int Count) StartWarps(int[] warpCounts)
        {
            int count = 0;
            for (int warp = 0; warp < Warps; warp++) count += warpCounts[warp * Digits + threadIdx.x];
            int first = Collectives<int, Addition<int>>.ExclusiveScanBlock(count, 0, default);
            for (int warp = 0, next = first; warp < Warps; warp++)
            {
                ref int entry = ref warpCounts[warp * Digits + threadIdx.x];
                (entry, next) = (next, next + entry);
            }
            return (first, count);
        }
    }
}
