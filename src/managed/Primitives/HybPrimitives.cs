using System;
using System.Numerics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Reductions, scans and sorts of whole resident arrays, on a runner's flavor. Each returns once it has finished, and
/// gives the same bits on every flavor. A build compiles the kernels of those that the program calls, and no others.
/// </summary>
// These are not members of HybRunner, where through `dynamic` they would hide users' kernels of the same names.
// The transcoder finds the kernels by following calls within this class: see world/primitives.c.
public static partial class HybPrimitives
{
    /// <summary>The sum of the values. Integers wrap.</summary>
    public static T Sum<T>(this HybRunner runner, ResidentArrayGeneric<T> values) where T : unmanaged, INumberBase<T> =>
        ReduceAll(runner, values, T.Zero, new Addition<T>());

    /// <summary>The least value, as by <see cref="Math.Min(double, double)"/>: NaN if there is one.</summary>
    /// <exception cref="InvalidOperationException">The array is empty.</exception>
    public static T Min<T>(this HybRunner runner, ResidentArrayGeneric<T> values) where T : unmanaged, INumber<T> =>
        ReduceAll(runner, NotEmpty(values), T.CreateSaturating(double.PositiveInfinity), new Minimum<T>());

    /// <summary>The greatest value, as by <see cref="Math.Max(double, double)"/>: NaN if there is one.</summary>
    /// <exception cref="InvalidOperationException">The array is empty.</exception>
    public static T Max<T>(this HybRunner runner, ResidentArrayGeneric<T> values) where T : unmanaged, INumber<T> =>
        ReduceAll(runner, NotEmpty(values), T.CreateSaturating(double.NegativeInfinity), new Maximum<T>());

    /// <summary>Combines all the values, with earlier ones as the left operand.</summary>
    /// <param name="runner">Gives the flavor and the stream. Its shape is not used.</param>
    /// <param name="values">May be empty.</param>
    /// <param name="identity">Leaves any value as it is when combined with it, on either side.</param>
    /// <param name="combine">Associative, and free of side effects. It runs in a kernel.</param>
    public static T Reduce<T>(this HybRunner runner, ResidentArrayGeneric<T> values, T identity, Func<T, T, T> combine)
        where T : unmanaged =>
        ReduceAll(runner, values, identity, CombinationOf(combine));

    /// <summary>Gives each result the sum of the values up to and including its own. They may be one array.</summary>
    public static void InclusiveSum<T>(this HybRunner runner, ResidentArrayGeneric<T> values,
        ResidentArrayGeneric<T> results) where T : unmanaged, INumberBase<T> =>
        ScanAll(runner, values, results, isInclusive: true, T.Zero, new Addition<T>());

    /// <summary>Gives each result the sum of the values before its own. They may be one array.</summary>
    public static void ExclusiveSum<T>(this HybRunner runner, ResidentArrayGeneric<T> values,
        ResidentArrayGeneric<T> results) where T : unmanaged, INumberBase<T> =>
        ScanAll(runner, values, results, isInclusive: false, T.Zero, new Addition<T>());

    /// <summary><see cref="InclusiveSum"/> with an operation as <see cref="Reduce"/> takes it.</summary>
    public static void InclusiveScan<T>(this HybRunner runner, ResidentArrayGeneric<T> values,
        ResidentArrayGeneric<T> results, T identity, Func<T, T, T> combine) where T : unmanaged =>
        ScanAll(runner, values, results, isInclusive: true, identity, CombinationOf(combine));

    /// <summary><see cref="ExclusiveSum"/> with an operation as <see cref="Reduce"/> takes it.</summary>
    public static void ExclusiveScan<T>(this HybRunner runner, ResidentArrayGeneric<T> values,
        ResidentArrayGeneric<T> results, T identity, Func<T, T, T> combine) where T : unmanaged =>
        ScanAll(runner, values, results, isInclusive: false, identity, CombinationOf(combine));

    /// <summary>Sorts in place as LINQ's <c>Order</c> does: ascending, NaNs first, and stable.</summary>
    /// <typeparam name="TKey">An integer of up to 64 bits, <see cref="Half"/>, float or double.</typeparam>
    public static void Sort<TKey>(this HybRunner runner, ResidentArrayGeneric<TKey> keys)
        where TKey : unmanaged, INumber<TKey> =>
        SortAll<TKey, int>(runner, keys, null);

    /// <summary>Sorts the keys in place, and moves each item with its key.</summary>
    /// <inheritdoc cref="Sort{TKey}(HybRunner, ResidentArrayGeneric{TKey})"/>
    public static void Sort<TKey, TItem>(this HybRunner runner, ResidentArrayGeneric<TKey> keys,
        ResidentArrayGeneric<TItem> items) where TKey : unmanaged, INumber<TKey> where TItem : unmanaged
    {
        ArgumentNullException.ThrowIfNull(keys);
        RequireCount(keys.Count, items, nameof(items));
        SortAll(runner, keys, items);
    }

    static UserCombination<T> CombinationOf<T>(Func<T, T, T> combine)
    {
        ArgumentNullException.ThrowIfNull(combine);
        return new UserCombination<T>(combine);
    }

    static ResidentArrayGeneric<T> NotEmpty<T>(ResidentArrayGeneric<T> values) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(values);
        return values.Count > 0 ? values : throw new InvalidOperationException("The array has no elements.");
    }

    static void RequireCount<T>(long count, ResidentArrayGeneric<T> array, string name) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(array, name);
        if (array.Count != count)
            throw new ArgumentException($"The arrays have {count} and {array.Count} elements; they must match.", name);
    }
}
