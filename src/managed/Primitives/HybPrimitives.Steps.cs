using System;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

// The launches that make up each primitive. They are the same on every flavor; only the kernels differ.
// On CUDA, CUB comes first where the build has a routine for the calling method and its types.
public static partial class HybPrimitives
{
    static T ReduceAll<T, TCombination>(HybRunner runner, ResidentArrayGeneric<T> values, T identity,
        TCombination operation, [CallerMemberName] string method = "")
        where T : unmanaged where TCombination : struct, ICombination<T>
    {
        ArgumentNullException.ThrowIfNull(values);
        PrimitiveCall call = new(runner);
        long count = values.Count;
        if (count == 0) return identity;
        if (call.TryCub<T, T>(method, values, null, out T total)) return total;
        do
        {
            values = ReduceTiles(call, values, count, identity, operation);
            count = TilesOf(count);
        } while (count > 1);
        T result = values[0];
        call.Finish();
        return result;
    }

    /// <summary>Gives the total of each tile.</summary>
    static ResidentArrayGeneric<T> ReduceTiles<T, TCombination>(PrimitiveCall call, ResidentArrayGeneric<T> values,
        long count, T identity, TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T>
    {
        ResidentArrayGeneric<T> totals = call.Borrow<T>(TilesOf(count));
        call.Bind(OnGpu.ReduceEachTile<T, TCombination>, OnCpu.ReduceEachTile, TilesOf(count), Threads)(
            values, count, totals, identity, operation);
        return totals;
    }

    static void ScanAll<T, TCombination>(HybRunner runner, ResidentArrayGeneric<T> values,
        ResidentArrayGeneric<T> results, bool isInclusive, T identity, TCombination operation,
        [CallerMemberName] string method = "") where T : unmanaged where TCombination : struct, ICombination<T>
    {
        ArgumentNullException.ThrowIfNull(values);
        RequireCount(values.Count, results, nameof(results));
        PrimitiveCall call = new(runner);
        if (values.Count == 0 || call.TryCub(method, values, results, out _)) return;
        Scan(call, values, values.Count, results, isInclusive, identity, operation);
        call.Finish();
    }

    // It reads the values twice. One pass would do, but then timing would decide how the tiles' totals are bracketed.
    static void Scan<T, TCombination>(PrimitiveCall call, ResidentArrayGeneric<T> values, long count,
        ResidentArrayGeneric<T> results, bool isInclusive, T identity, TCombination operation)
        where T : unmanaged where TCombination : struct, ICombination<T>
    {
        ResidentArrayGeneric<T>? carries = null;
        if (count > TileLength)
        {
            carries = ReduceTiles(call, values, count, identity, operation);
            Scan(call, carries, TilesOf(count), carries, isInclusive: false, identity, operation);
        }
        call.Bind(OnGpu.ScanEachTile<T, TCombination>, OnCpu.ScanEachTile, TilesOf(count), Threads)(
            values, count, carries, results, isInclusive, identity, operation);
    }

    // A radix sort, from the lowest byte up. Each part counts its digits, a scan of the counts says where each part's
    // keys of each digit go, and each part moves them there.
    static unsafe void SortAll<TKey, TItem>(HybRunner runner, ResidentArrayGeneric<TKey> keys,
        ResidentArrayGeneric<TItem>? items) where TKey : unmanaged, INumber<TKey> where TItem : unmanaged
    {
        const int MostGpuParts = 2048, CpuPartsPerProcessor = 4;
        ArgumentNullException.ThrowIfNull(keys);
        if (!typeof(TKey).IsPrimitive && typeof(TKey) != typeof(Half))
            throw new NotSupportedException(
                $"A key is an integer of up to 64 bits, Half, float or double, not {typeof(TKey)}.");
        if (keys.Count > int.MaxValue)
            throw new ArgumentException($"Sort takes up to {int.MaxValue} keys, not {keys.Count}.", nameof(keys));
        PrimitiveCall call = new(runner);
        if (keys.Count < 2 || call.TryCub(nameof(Sort), keys, items, out _)) return;

        int mostParts = call.IsOnGpu ? MostGpuParts : CpuPartsPerProcessor * Environment.ProcessorCount;
        Partition partition = new(keys.Count, mostParts);
        ResidentArrayGeneric<int> places = call.Borrow<int>(Digits * partition.Parts);
        ResidentArrayGeneric<TKey> otherKeys = call.Borrow<TKey>(keys.Count);
        ResidentArrayGeneric<TItem>? otherItems = items is null ? null : call.Borrow<TItem>(keys.Count);
        var count = call.Bind(OnGpu.CountDigitsByPart<TKey>, OnCpu.CountDigitsByPart, partition.Parts, Threads);
        var move = call.Bind(OnGpu.MoveKeysByPart<TKey, TItem>, OnCpu.MoveKeysByPart, partition.Parts, Threads);
        // An even number of passes ends in the caller's arrays, so keys of one byte get a second that only copies.
        for (int shift = 0; shift < 8 * Math.Max(2, sizeof(TKey)); shift += 8)
        {
            count(partition, shift, keys, places);
            Scan(call, places, Digits * partition.Parts, places, isInclusive: false, 0, new Addition<int>());
            move(partition, shift, places, keys, otherKeys, items, otherItems);
            (keys, otherKeys, items, otherItems) = (otherKeys, keys, otherItems, items);
        }
        call.Finish();
    }
}
