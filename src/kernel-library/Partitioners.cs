using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Numerics;

namespace Hybridizer.KernelLibrary;

// .NET's partitioners hand out enumerators under a lock. These only describe the work, for Parallels to deal out.
[Replaces("System.Collections.Concurrent.Partitioner")]
static class Partitioners
{
    public static OrderablePartitioner<Tuple<int, int>> Create(int from, int to) => Ranges(from, to, 0);

    public static OrderablePartitioner<Tuple<long, long>> Create(long from, long to) => Ranges(from, to, 0);

    public static OrderablePartitioner<Tuple<int, int>> Create(int from, int to, int size) =>
        Ranges(from, to, Positive(size));

    public static OrderablePartitioner<Tuple<long, long>> Create(long from, long to, long size) =>
        Ranges(from, to, Positive(size));

    public static OrderablePartitioner<T> Create<T>(T[] items, bool balances) => Create<T>(items);

    public static OrderablePartitioner<T> Create<T>(IList<T> items, bool balances) => Create<T>(items);

    public static OrderablePartitioner<T> Create<T>(IEnumerable<T> items, EnumerablePartitionerOptions options) =>
        Create(items);

    public static OrderablePartitioner<T> Create<T>(IEnumerable<T> items) =>
        new ItemPartitioner<T> { Items = items ?? throw new ArgumentNullException(nameof(items)) };

    static ulong Positive(long size) => size > 0 ? (ulong)size : throw new ArgumentOutOfRangeException(nameof(size));

    static RangePartitioner<T> Ranges<T>(T from, T to, ulong size) where T : IBinaryInteger<T> => from < to
        ? new RangePartitioner<T> { From = from, To = to, Size = size }
        : throw new ArgumentOutOfRangeException(nameof(to));
}

abstract class KernelPartitioner<T>() : OrderablePartitioner<T>(true, false, true)
{
    public override IList<IEnumerator<KeyValuePair<long, T>>> GetOrderablePartitions(int partitionCount) =>
        throw new NotSupportedException("In a kernel, a partitioner can only be given to Parallel.ForEach.");
}

sealed class RangePartitioner<T> : KernelPartitioner<Tuple<T, T>>
{
    internal required T From, To;

    /// <summary>0 leaves the size to the loop.</summary>
    internal required ulong Size;
}

sealed class ItemPartitioner<T> : KernelPartitioner<T>
{
    internal required IEnumerable<T> Items;
}
