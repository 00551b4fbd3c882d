using System;
using System.Collections.Generic;
using System.Numerics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Reductions, scans, sorts and selections of whole arrays, on a runner's flavor. They take resident arrays and their
/// slices, which stay where they are, and ordinary arrays. Each returns once it has finished, and gives the same bits
/// on every flavor. Those that return nothing can be recorded.
/// </summary>
// These are not members of HybRunner, where through `dynamic` they would hide users' kernels of the same names.
// The transcoder finds the kernels by following calls within this class: see world/primitives.c.
// Values are an IEnumerable because C# infers T from that for all of these types.
public static partial class HybPrimitives
{
    /// <summary>The sum of the values. Integers wrap.</summary>
    public static T Sum<T>(this HybRunner runner, IEnumerable<T> values) where T : unmanaged, INumberBase<T> =>
        ReduceAll(runner, Elements<T>.Of(values), T.Zero, new Addition<T>());

    /// <summary>Leaves the sum in the one element of <paramref name="result"/>.</summary>
    public static void Sum<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> result)
        where T : unmanaged, INumberBase<T> =>
        ReduceAll(runner, Elements<T>.Of(values), result, T.Zero, new Addition<T>());

    /// <summary>The least value, as by <see cref="Math.Min(double, double)"/>: NaN if there is one.</summary>
    /// <exception cref="InvalidOperationException">The array is empty.</exception>
    public static T Min<T>(this HybRunner runner, IEnumerable<T> values) where T : unmanaged, INumber<T> =>
        ReduceAll(runner, NotEmpty(values), Greatest<T>(), new Minimum<T>());

    /// <summary>Leaves the least value in the one element of <paramref name="result"/>.</summary>
    public static void Min<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> result)
        where T : unmanaged, INumber<T> =>
        ReduceAll(runner, NotEmpty(values), result, Greatest<T>(), new Minimum<T>());

    /// <summary>The greatest value, as by <see cref="Math.Max(double, double)"/>: NaN if there is one.</summary>
    /// <exception cref="InvalidOperationException">The array is empty.</exception>
    public static T Max<T>(this HybRunner runner, IEnumerable<T> values) where T : unmanaged, INumber<T> =>
        ReduceAll(runner, NotEmpty(values), Least<T>(), new Maximum<T>());

    /// <summary>Leaves the greatest value in the one element of <paramref name="result"/>.</summary>
    public static void Max<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> result)
        where T : unmanaged, INumber<T> =>
        ReduceAll(runner, NotEmpty(values), result, Least<T>(), new Maximum<T>());

    /// <summary>The index of the first value that <c>Min</c> would give.</summary>
    /// <exception cref="InvalidOperationException">The array is empty.</exception>
    public static int ArgMin<T>(this HybRunner runner, IEnumerable<T> values) where T : unmanaged, INumber<T> =>
        FindExtreme(runner, NotEmpty(values), null, Greatest<T>(), new Minimum<T>());

    /// <summary>Leaves that index in the one element of <paramref name="index"/>.</summary>
    public static void ArgMin<T>(this HybRunner runner, IEnumerable<T> values, Elements<int> index)
        where T : unmanaged, INumber<T> =>
        FindExtreme(runner, NotEmpty(values), index, Greatest<T>(), new Minimum<T>());

    /// <summary>The index of the first value that <c>Max</c> would give.</summary>
    /// <exception cref="InvalidOperationException">The array is empty.</exception>
    public static int ArgMax<T>(this HybRunner runner, IEnumerable<T> values) where T : unmanaged, INumber<T> =>
        FindExtreme(runner, NotEmpty(values), null, Least<T>(), new Maximum<T>());

    /// <summary>Leaves that index in the one element of <paramref name="index"/>.</summary>
    public static void ArgMax<T>(this HybRunner runner, IEnumerable<T> values, Elements<int> index)
        where T : unmanaged, INumber<T> =>
        FindExtreme(runner, NotEmpty(values), index, Least<T>(), new Maximum<T>());

    /// <summary>Combines all the values, with earlier ones as the left operand.</summary>
    /// <param name="runner">Gives the flavor and the stream. Its shape is not used.</param>
    /// <param name="values">May be empty.</param>
    /// <param name="identity">Leaves any value as it is when combined with it, on either side.</param>
    /// <param name="combine">Associative, and free of side effects. It runs in a kernel.</param>
    public static T Reduce<T>(this HybRunner runner, IEnumerable<T> values, T identity, Func<T, T, T> combine)
        where T : unmanaged =>
        ReduceAll(runner, Elements<T>.Of(values), identity, CombinationOf(combine));

    /// <summary>Leaves the combination of all the values in the one element of <paramref name="result"/>.</summary>
    public static void Reduce<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> result, T identity,
        Func<T, T, T> combine) where T : unmanaged =>
        ReduceAll(runner, Elements<T>.Of(values), result, identity, CombinationOf(combine));

    /// <summary>Gives each result the sum of the values up to and including its own. They may be one array.</summary>
    public static void InclusiveSum<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> results)
        where T : unmanaged, INumberBase<T> =>
        ScanAll(runner, Elements<T>.Of(values), results, isInclusive: true, T.Zero, new Addition<T>());

    /// <summary>Gives each result the sum of the values before its own. They may be one array.</summary>
    public static void ExclusiveSum<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> results)
        where T : unmanaged, INumberBase<T> =>
        ScanAll(runner, Elements<T>.Of(values), results, isInclusive: false, T.Zero, new Addition<T>());

    /// <summary><see cref="InclusiveSum"/> with an operation as <c>Reduce</c> takes it.</summary>
    public static void InclusiveScan<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> results, T identity,
        Func<T, T, T> combine) where T : unmanaged =>
        ScanAll(runner, Elements<T>.Of(values), results, isInclusive: true, identity, CombinationOf(combine));

    /// <summary><see cref="ExclusiveSum"/> with an operation as <c>Reduce</c> takes it.</summary>
    public static void ExclusiveScan<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> results, T identity,
        Func<T, T, T> combine) where T : unmanaged =>
        ScanAll(runner, Elements<T>.Of(values), results, isInclusive: false, identity, CombinationOf(combine));

    /// <summary>Sorts in place as LINQ's <c>Order</c> does: ascending, NaNs first, and stable.</summary>
    /// <typeparam name="TKey">An integer of up to 64 bits, Half, BFloat16, float or double.</typeparam>
    public static void Sort<TKey>(this HybRunner runner, ResidentArrayGeneric<TKey> keys)
        where TKey : unmanaged, INumber<TKey> => SortAll<TKey, int>(runner, keys, null);

    /// <inheritdoc cref="Sort{TKey}(HybRunner, ResidentArrayGeneric{TKey})"/>
    public static void Sort<TKey>(this HybRunner runner, ResidentView<TKey> keys)
        where TKey : unmanaged, INumber<TKey> => SortAll<TKey, int>(runner, keys, null);

    /// <inheritdoc cref="Sort{TKey}(HybRunner, ResidentArrayGeneric{TKey})"/>
    public static void Sort<TKey>(this HybRunner runner, TKey[] keys)
        where TKey : unmanaged, INumber<TKey> => SortAll<TKey, int>(runner, keys, null);

    /// <summary>Sorts the keys in place, and moves each item with its key.</summary>
    /// <inheritdoc cref="Sort{TKey}(HybRunner, ResidentArrayGeneric{TKey})"/>
    public static void Sort<TKey, TItem>(this HybRunner runner, ResidentArrayGeneric<TKey> keys,
        ResidentArrayGeneric<TItem> items) where TKey : unmanaged, INumber<TKey> where TItem : unmanaged =>
        SortAll<TKey, TItem>(runner, keys, (Elements<TItem>)items);

    /// <inheritdoc cref="Sort{TKey, TItem}(HybRunner, ResidentArrayGeneric{TKey}, ResidentArrayGeneric{TItem})"/>
    public static void Sort<TKey, TItem>(this HybRunner runner, ResidentView<TKey> keys, ResidentView<TItem> items)
        where TKey : unmanaged, INumber<TKey> where TItem : unmanaged =>
        SortAll<TKey, TItem>(runner, keys, (Elements<TItem>)items);

    /// <inheritdoc cref="Sort{TKey, TItem}(HybRunner, ResidentArrayGeneric{TKey}, ResidentArrayGeneric{TItem})"/>
    public static void Sort<TKey, TItem>(this HybRunner runner, TKey[] keys, TItem[] items)
        where TKey : unmanaged, INumber<TKey> where TItem : unmanaged =>
        SortAll<TKey, TItem>(runner, keys, (Elements<TItem>)items);

    /// <summary>A new array of the values that pass, in their order.</summary>
    /// <param name="runner">Gives the flavor and the stream.</param>
    /// <param name="values">Up to 2^31 - 1.</param>
    /// <param name="predicate">It runs in a kernel, once for each value.</param>
    public static T[] Where<T>(this HybRunner runner, T[] values, Func<T, bool> predicate) where T : unmanaged =>
        SelectNew(runner, Elements<T>.Of(values), predicate, count => new T[count]).Ordinary!;

    /// <inheritdoc cref="Where{T}(HybRunner, T[], Func{T, bool})"/>
    public static ResidentArrayGeneric<T> Where<T>(this HybRunner runner, ResidentArrayGeneric<T> values,
        Func<T, bool> predicate) where T : unmanaged =>
        SelectNew(runner, Elements<T>.Of(values), predicate, NewResident<T>).Part.Array;

    /// <inheritdoc cref="Where{T}(HybRunner, T[], Func{T, bool})"/>
    public static ResidentArrayGeneric<T> Where<T>(this HybRunner runner, ResidentView<T> values,
        Func<T, bool> predicate) where T : unmanaged =>
        SelectNew(runner, Elements<T>.Of(values), predicate, NewResident<T>).Part.Array;

    /// <summary>
    /// Puts the values that pass at the start of <paramref name="results"/>, which has room for all the values and may
    /// be the same array, and gives their number.
    /// </summary>
    public static int Where<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> results,
        Func<T, bool> predicate) where T : unmanaged =>
        SelectAll(runner, Elements<T>.Of(values), results, null, predicate);

    /// <summary>The same, but leaves their number in the one element of <paramref name="count"/>.</summary>
    public static void Where<T>(this HybRunner runner, IEnumerable<T> values, Elements<T> results, Elements<int> count,
        Func<T, bool> predicate) where T : unmanaged =>
        SelectAll(runner, Elements<T>.Of(values), results, count, predicate);

    static T Greatest<T>() where T : INumber<T> => T.CreateSaturating(double.PositiveInfinity);

    static T Least<T>() where T : INumber<T> => T.CreateSaturating(double.NegativeInfinity);

    static Elements<T> NewResident<T>(int count) where T : unmanaged => new ResidentArrayGeneric<T>(count);

    static UserCombination<T> CombinationOf<T>(Func<T, T, T> combine)
    {
        ArgumentNullException.ThrowIfNull(combine);
        return new UserCombination<T>(combine);
    }

    static Elements<T> NotEmpty<T>(IEnumerable<T> values) where T : unmanaged =>
        Elements<T>.Of(values) is { Count: > 0 } elements
            ? elements
            : throw new InvalidOperationException("The array has no elements.");
}
