using System;
using System.Numerics;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

public static partial class HybPrimitives
{
    /// <summary>The kernels of <see cref="OnGpu"/> with one thread for each block, and the same bracketing.</summary>
    [HybridizerIgnore("CUDA")]
    internal static class OnCpu
    {
        [EntryPoint]
        internal static void ReduceEachTile<T, TCombination>(ResidentArrayGeneric<T> values, long count,
            ResidentArrayGeneric<T> totals, T identity, TCombination operation)
            where T : unmanaged where TCombination : struct, ICombination<T> =>
            Parallel.For(0, TilesOf(count), tile =>
            {
                Span<T> lanes = stackalloc T[WarpLength];
                T total = default;
                for (int warp = 0; warp < Warps; warp++)
                {
                    for (int lane = 0; lane < WarpLength; lane++)
                        lanes[lane] = ReduceRun(LoadRun(values, RunOf(tile, warp, lane), count, identity), operation);
                    for (int distance = 1; distance < WarpLength; distance *= 2)
                    {
                        for (int lane = 0; lane < WarpLength; lane += 2 * distance)
                            lanes[lane] = operation.Combine(lanes[lane], lanes[lane + distance]);
                    }
                    total = warp == 0 ? lanes[0] : operation.Combine(total, lanes[0]);
                }
                totals[tile] = total;
            });

        [EntryPoint]
        internal static void ScanEachTile<T, TCombination>(ResidentArrayGeneric<T> values, long count,
            ResidentArrayGeneric<T>? carries, ResidentArrayGeneric<T> results, bool isInclusive, T identity,
            TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T> =>
            Parallel.For(0, TilesOf(count), tile =>
            {
                Span<T> lanes = stackalloc T[WarpLength];
                T carry = carries is null ? identity : carries[tile];
                for (int warp = 0; warp < Warps; warp++)
                {
                    for (int lane = 0; lane < WarpLength; lane++)
                        lanes[lane] = ReduceRun(LoadRun(values, RunOf(tile, warp, lane), count, identity), operation);
                    for (int distance = 1; distance < WarpLength; distance *= 2)
                    {
                        for (int lane = WarpLength - 1; lane >= distance; lane--)
                            lanes[lane] = operation.Combine(lanes[lane - distance], lanes[lane]);
                    }
                    for (int lane = 0; lane < WarpLength; lane++)
                    {
                        long start = RunOf(tile, warp, lane);
                        T before = lane == 0 ? carry : operation.Combine(carry, lanes[lane - 1]);
                        Run<T> run = LoadRun(values, start, count, identity);
                        StoreRun(results, start, count, ScanRun(run, before, isInclusive, operation));
                    }
                    carry = operation.Combine(carry, lanes[WarpLength - 1]);
                }
            });

        [EntryPoint]
        internal static void CountDigitsByPart<TKey>(Partition partition, int shift, ResidentArrayGeneric<TKey> keys,
            ResidentArrayGeneric<int> counts) where TKey : unmanaged, INumber<TKey> =>
            Parallel.For(0, partition.Parts, part =>
            {
                Span<int> own = stackalloc int[Digits];
                own.Clear();
                foreach (TKey key in PartOf(keys, partition, part)) own[DigitOf(key, shift)]++;
                for (int digit = 0; digit < Digits; digit++) counts[digit * partition.Parts + part] = own[digit];
            });

        [EntryPoint]
        internal static void MoveKeysByPart<TKey, TItem>(Partition partition, int shift,
            ResidentArrayGeneric<int> places, ResidentArrayGeneric<TKey> keys, ResidentArrayGeneric<TKey> movedKeys,
            ResidentArrayGeneric<TItem>? items, ResidentArrayGeneric<TItem>? movedItems)
            where TKey : unmanaged, INumber<TKey> where TItem : unmanaged =>
            Parallel.For(0, partition.Parts, part =>
            {
                Span<int> next = stackalloc int[Digits];
                for (int digit = 0; digit < Digits; digit++) next[digit] = places[digit * partition.Parts + part];
                Span<TKey> keyTarget = movedKeys.AsSpan();
                long source = partition.StartOf(part);
                foreach (TKey key in PartOf(keys, partition, part))
                {
                    int target = next[DigitOf(key, shift)]++;
                    keyTarget[target] = key;
                    if (items is not null) movedItems![target] = items[source++];
                }
            });

        static long RunOf(int tile, int warp, int lane) =>
            (long)tile * TileLength + (warp * WarpLength + lane) * RunLength;

        static ReadOnlySpan<TKey> PartOf<TKey>(ResidentArrayGeneric<TKey> keys, Partition partition, int part)
            where TKey : unmanaged =>
            keys.AsReadOnlySpan(partition.StartOf(part), (int)(partition.StartOf(part + 1) - partition.StartOf(part)));
    }
}
