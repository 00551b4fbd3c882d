using System;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

// The launches that make up each primitive. They are the same on every flavor; only the kernels differ.
// On CUDA, CUB comes first where the build has a routine for the calling method and its types.
public static partial class HybPrimitives
{
    static T ReduceAll<T, TCombination>(HybRunner runner, Elements<T> values, T identity, TCombination operation,
        [CallerMemberName] string method = "") where T : unmanaged where TCombination : struct, ICombination<T>
    {
        PrimitiveCall call = new(runner, returnsValue: true);
        if (values.Count == 0) return identity;
        values = Stage(call, values);
        if (!call.TryCub<T, T, T>(method, values, null, out T total))
        {
            Elements<T> result = call.Borrow<T>(1);
            ReduceInto(call, values, result, identity, operation);
            total = result.AsReadOnlySpan(0, 1)[0];
        }
        call.Finish();
        return total;
    }

    static void ReduceAll<T, TCombination>(HybRunner runner, Elements<T> values, Elements<T> result, T identity,
        TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T>
    {
        RequireOne(result);
        PrimitiveCall call = new(runner);
        Elements<T> staged = StageOutput(call, result);
        ReduceInto(call, Stage(call, values), staged, identity, operation);
        Unstage(call, staged, result);
        call.Finish();
    }

    static void ReduceInto<T, TCombination>(PrimitiveCall call, Elements<T> values, Elements<T> result, T identity,
        TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T>
    {
        while (values.Count > TileLength)
            values = ReduceTiles(call, values, call.Borrow<T>(TilesOf(values.Count)), identity, operation);
        ReduceTiles(call, values, result, identity, operation);
    }

    /// <summary>Gives <paramref name="totals"/>, with that of each tile.</summary>
    static Elements<T> ReduceTiles<T, TCombination>(PrimitiveCall call, Elements<T> values, Elements<T> totals,
        T identity, TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T>
    {
        if (call.IsOnGpu)
            call.Bind(OnGpu.ReduceEachTile<T, TCombination>, (int)totals.Count, Threads)(
                values.Part, totals.Part, identity, operation);
        else
            call.Bind(OnCpu.ReduceEachTile<T, TCombination>)(values, totals, identity, operation);
        return totals;
    }

    static int FindExtreme<T, TCombination>(HybRunner runner, Elements<T> values, Elements<int>? index, T identity,
        TCombination operation, [CallerMemberName] string method = "")
        where T : unmanaged, INumber<T> where TCombination : struct, ICombination<T>
    {
        RequireIndexable(values);
        if (index is not null) RequireOne(index.Value, nameof(index));
        PrimitiveCall call = new(runner, returnsValue: index is null);
        values = Stage(call, values);
        int[] found = [0];
        if (index is not null || !call.TryCub<T, T, int>(method, values, null, out found[0]))
            Locate(call, values, index ?? found, identity, operation);
        call.Finish();
        return found[0];
    }

    // The first extreme is in the first tile whose own extreme it is.
    static void Locate<T, TCombination>(PrimitiveCall call, Elements<T> values, Elements<int> found, T identity,
        TCombination operation) where T : unmanaged, INumber<T> where TCombination : struct, ICombination<T>
    {
        Elements<T> extremes = values.Count <= TileLength
            ? values.Take(1)
            : ReduceTiles(call, values, call.Borrow<T>(TilesOf(values.Count)), identity, operation);
        if (call.IsOnGpu)
            call.Bind(OnGpu.Locate<T, TCombination>, 1, LargestBlock)(
                values.Part, extremes.Part, found, identity, operation);
        else
            call.Bind(OnCpu.Locate<T, TCombination>)(values, extremes, found, identity, operation);
    }

    static void ScanAll<T, TCombination>(HybRunner runner, Elements<T> values, Elements<T> results, bool isInclusive,
        T identity, TCombination operation, [CallerMemberName] string method = "")
        where T : unmanaged where TCombination : struct, ICombination<T>
    {
        RequireMatch(values, results, nameof(results));
        PrimitiveCall call = new(runner);
        if (values.Count == 0) return;
        values = Stage(call, values);
        Elements<T> staged = StageOutput(call, results);
        if (!call.TryCub<T, T, int>(method, values, staged, out _))
            Scan(call, values, staged, isInclusive, identity, operation);
        Unstage(call, staged, results);
        call.Finish();
    }

    // It reads the values twice. One pass would do, but then timing would decide how the tiles' totals are bracketed.
    static void Scan<T, TCombination>(PrimitiveCall call, Elements<T> values, Elements<T> results, bool isInclusive,
        T identity, TCombination operation) where T : unmanaged where TCombination : struct, ICombination<T>
    {
        int tiles = TilesOf(values.Count);
        Elements<T> carries = default;
        if (tiles > 1)
        {
            carries = ReduceTiles(call, values, call.Borrow<T>(tiles), identity, operation);
            Scan(call, carries, carries, isInclusive: false, identity, operation);
        }
        if (call.IsOnGpu)
            call.Bind(OnGpu.ScanEachTile<T, TCombination>, tiles, Threads)(
                values.Part, carries.Part, results.Part, isInclusive, identity, operation);
        else
            call.Bind(OnCpu.ScanEachTile<T, TCombination>)(values, carries, results, isInclusive, identity, operation);
    }

    static void SortAll<TKey, TItem>(HybRunner runner, Elements<TKey> keys, Elements<TItem>? items)
        where TKey : unmanaged, INumber<TKey> where TItem : unmanaged
    {
        if (!typeof(TKey).IsPrimitive && typeof(TKey) != typeof(Half) && typeof(TKey) != typeof(BFloat16))
            throw new NotSupportedException(
                $"A key is an integer of up to 64 bits, Half, BFloat16, float or double, not {typeof(TKey)}.");
        if (items is not null) RequireMatch(keys, items.Value, nameof(items));
        RequireIndexable(keys);
        PrimitiveCall call = new(runner);
        if (keys.Count < 2) return;
        Elements<TKey> stagedKeys = Stage(call, keys);
        Elements<TItem>? stagedItems = items is null ? default(Elements<TItem>?) : Stage(call, items.Value);
        if (!call.TryCub(nameof(Sort), stagedKeys, stagedItems, out int _))
            SortByDigits(call, stagedKeys, stagedItems.GetValueOrDefault());
        Unstage(call, stagedKeys, keys);
        if (items is not null) Unstage(call, stagedItems!.Value, items.Value);
        call.Finish();
    }

    // A radix sort, from the lowest byte up. Each part counts its digits, a scan of the counts says where each part's
    // keys of each digit go, and each part moves them there.
    static unsafe void SortByDigits<TKey, TItem>(PrimitiveCall call, Elements<TKey> keys, Elements<TItem> items)
        where TKey : unmanaged, INumber<TKey> where TItem : unmanaged
    {
        const int MostGpuParts = 2048, CpuPartsPerProcessor = 4;
        int mostParts = call.IsOnGpu ? MostGpuParts : CpuPartsPerProcessor * Environment.ProcessorCount;
        Partition partition = new(keys.Count, mostParts);
        Elements<int> places = call.Borrow<int>(Digits * partition.Parts);
        ResidentArrayGeneric<int> table = places.Part.Array;
        Elements<TKey> otherKeys = call.Borrow<TKey>(keys.Count);
        Elements<TItem> otherItems = items.Count == 0 ? default : call.Borrow<TItem>(keys.Count);
        // An even number of passes ends in the caller's arrays, so keys of one byte get a second that only copies.
        for (int shift = 0; shift < 8 * Math.Max(2, sizeof(TKey)); shift += 8)
        {
            if (call.IsOnGpu)
                call.Bind(OnGpu.CountDigitsByPart<TKey>, partition.Parts, Threads)(partition, shift, keys.Part, table);
            else
                call.Bind(OnCpu.CountDigitsByPart<TKey>)(partition, shift, keys, table);
            Scan(call, places, places, isInclusive: false, 0, new Addition<int>());
            if (call.IsOnGpu)
                call.Bind(OnGpu.MoveKeysByPart<TKey, TItem>, partition.Parts, Threads)(
                    partition, shift, table, keys.Part, otherKeys.Part, items.Part, otherItems.Part);
            else
                call.Bind(OnCpu.MoveKeysByPart<TKey, TItem>)(partition, shift, table, keys, otherKeys, items, otherItems);
            (keys, otherKeys, items, otherItems) = (otherKeys, keys, otherItems, items);
        }
    }
}
