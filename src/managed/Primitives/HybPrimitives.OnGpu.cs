using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

public static partial class HybPrimitives
{
    /// <summary>Kernels with a block for each tile or part. A block has as many threads as there are digits.</summary>
    [HybridizerIgnore("OMP AVX AVX512")]
    internal static class OnGpu
    {
        static long OwnRun => (long)blockIdx.x * TileLength + threadIdx.x * RunLength;

        [EntryPoint]
        internal static void ReduceEachTile<T, TCombination>(ResidentArrayGeneric<T> values, long count,
            ResidentArrayGeneric<T> totals, T identity, TCombination operation)
            where T : unmanaged where TCombination : struct, ICombination<T>
        {
            T total = ReduceRun(LoadRun(values, OwnRun, count, identity), operation);
            total = Collectives<T, TCombination>.ReduceBlock(total, operation);
            if (threadIdx.x == 0) totals[blockIdx.x] = total;
        }

        [EntryPoint]
        internal static void ScanEachTile<T, TCombination>(ResidentArrayGeneric<T> values, long count,
            ResidentArrayGeneric<T>? carries, ResidentArrayGeneric<T> results, bool isInclusive, T identity,
            TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T>
        {
            T carry = carries is null ? identity : carries[blockIdx.x];
            Run<T> run = LoadRun(values, OwnRun, count, identity);
            T before = Collectives<T, TCombination>.ExclusiveScanBlock(ReduceRun(run, operation), carry, operation);
            StoreRun(results, OwnRun, count, ScanRun(run, before, isInclusive, operation));
        }

        [EntryPoint]
        internal static void CountDigitsByPart<TKey>(Partition partition, int shift, ResidentArrayGeneric<TKey> keys,
            ResidentArrayGeneric<int> counts) where TKey : unmanaged, INumber<TKey>
        {
            int[] own = Shared<int>(Digits);
            own[threadIdx.x] = 0;
            CUDAIntrinsics.__syncthreads();
            long end = partition.StartOf(blockIdx.x + 1);
            for (long start = partition.StartOf(blockIdx.x) + threadIdx.x * RunLength; start < end; start += TileLength)
            {
                Run<TKey> run = LoadRun(keys, start, end, default);
                int length = (int)Math.Min(end - start, RunLength);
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
            ResidentArrayGeneric<int> places, ResidentArrayGeneric<TKey> keys, ResidentArrayGeneric<TKey> movedKeys,
            ResidentArrayGeneric<TItem>? items, ResidentArrayGeneric<TItem>? movedItems)
            where TKey : unmanaged, INumber<TKey> where TItem : unmanaged
        {
            TKey[] tile = Shared<TKey>(TileLength);
            int[] warpCounts = Shared<int>(Warps * Digits), offsets = Shared<int>(Digits);
            ushort[] ranks = Shared<ushort>(TileLength), order = Shared<ushort>(TileLength);
            Span<TKey> keyTarget = movedKeys.AsSpan();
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
                    if (items is not null) movedItems![target] = items[start + i];
                }
                CUDAIntrinsics.__syncthreads();
            }
        }

        /// <summary>The thread's first. A warp takes its 512 neighbouring keys of a tile 32 at a time.</summary>
        static int OwnKey => threadIdx.x / WarpLength * (WarpLength * RunLength) + threadIdx.x % WarpLength;

        /// <summary>Of the warp's row of counts.</summary>
        static int WarpStart => threadIdx.x / WarpLength * Digits;

        static T[] Shared<T>(int length) where T : struct => new SharedMemoryAllocator<T>().allocate(length);

        // No check or store comes between the loads, so all are under way at once.
        static void LoadTile<TKey>(ReadOnlySpan<TKey> keys, TKey[] tile)
        {
            Run<TKey> own = default;
            ref TKey first = ref MemoryMarshal.GetReference(keys);
            for (int round = 0; round < RunLength; round++)
                own[round] = Unsafe.Add(ref first, Math.Min(OwnKey + round * WarpLength, keys.Length - 1));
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
