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
        internal static void ReduceEachTile<T, TCombination>(Elements<T> values, Elements<T> totals, T identity,
            TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T> =>
            Parallel.For(0, (int)totals.Count, tile =>
            {
                ReadOnlySpan<T> own = TileOf(values, tile);
                Span<T> lanes = stackalloc T[WarpLength];
                T total = default;
                for (int warp = 0; warp < Warps; warp++)
                {
                    for (int lane = 0; lane < WarpLength; lane++)
                        lanes[lane] = ReduceRun(LoadRun(own, RunOf(warp, lane), identity), operation);
                    for (int distance = 1; distance < WarpLength; distance *= 2)
                    {
                        for (int lane = 0; lane < WarpLength; lane += 2 * distance)
                            lanes[lane] = operation.Combine(lanes[lane], lanes[lane + distance]);
                    }
                    total = warp == 0 ? lanes[0] : operation.Combine(total, lanes[0]);
                }
                totals.AsSpan(tile, 1)[0] = total;
            });

        [EntryPoint]
        internal static void ScanEachTile<T, TCombination>(Elements<T> values, Elements<T> carries, Elements<T> results,
            bool isInclusive, T identity, TCombination operation)
            where T : unmanaged where TCombination : struct, ICombination<T> =>
            Parallel.For(0, TilesOf(values.Count), tile =>
            {
                ReadOnlySpan<T> own = TileOf(values, tile);
                Span<T> target = results.AsSpan(StartOfTile(tile), own.Length);
                Span<T> lanes = stackalloc T[WarpLength];
                T carry = carries.Count == 0 ? identity : carries.AsReadOnlySpan(tile, 1)[0];
                for (int warp = 0; warp < Warps; warp++)
                {
                    for (int lane = 0; lane < WarpLength; lane++)
                        lanes[lane] = ReduceRun(LoadRun(own, RunOf(warp, lane), identity), operation);
                    for (int distance = 1; distance < WarpLength; distance *= 2)
                    {
                        for (int lane = WarpLength - 1; lane >= distance; lane--)
                            lanes[lane] = operation.Combine(lanes[lane - distance], lanes[lane]);
                    }
                    for (int lane = 0; lane < WarpLength; lane++)
                    {
                        int start = RunOf(warp, lane);
                        T before = lane == 0 ? carry : operation.Combine(carry, lanes[lane - 1]);
                        StoreRun(target, start, ScanRun(LoadRun(own, start, identity), before, isInclusive, operation));
                    }
                    carry = operation.Combine(carry, lanes[WarpLength - 1]);
                }
            });

        [EntryPoint]
        internal static void Locate<T, TCombination>(Elements<T> values, Elements<T> extremes, Elements<int> found,
            T identity, TCombination operation)
            where T : unmanaged, INumber<T> where TCombination : struct, ICombination<T>
        {
            int tile = FirstExtreme(extremes.AsReadOnlySpan(0, (int)extremes.Count), 0, 1, identity, operation).Index;
            int index = FirstExtreme(TileOf(values, tile), 0, 1, identity, operation).Index;
            found.AsSpan(0, 1)[0] = tile * TileLength + index;
        }

        [EntryPoint]
        internal static void CountDigitsByPart<TKey>(Partition partition, int shift, Elements<TKey> keys,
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
            ResidentArrayGeneric<int> places, Elements<TKey> keys, Elements<TKey> movedKeys, Elements<TItem> items,
            Elements<TItem> movedItems) where TKey : unmanaged, INumber<TKey> where TItem : unmanaged =>
            Parallel.For(0, partition.Parts, part =>
            {
                Span<int> next = stackalloc int[Digits];
                for (int digit = 0; digit < Digits; digit++) next[digit] = places[digit * partition.Parts + part];
                Span<TKey> keyTarget = movedKeys.AsSpan(0, (int)keys.Count);
                Span<TItem> itemTarget = items.Count == 0 ? default : movedItems.AsSpan(0, (int)items.Count);
                ReadOnlySpan<TItem> ownItems = items.Count == 0 ? default : PartOf(items, partition, part);
                int source = 0;
                foreach (TKey key in PartOf(keys, partition, part))
                {
                    int target = next[DigitOf(key, shift)]++;
                    keyTarget[target] = key;
                    if (!ownItems.IsEmpty) itemTarget[target] = ownItems[source++];
                }
            });

        static int RunOf(int warp, int lane) => (warp * WarpLength + lane) * RunLength;

        static ReadOnlySpan<T> PartOf<T>(Elements<T> all, Partition partition, int part) where T : unmanaged =>
            all.AsReadOnlySpan(partition.StartOf(part), partition.LengthOf(part));
    }
}
