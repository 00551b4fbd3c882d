using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using State = System.Threading.Tasks.ParallelLoopState;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Loops over indices, collections and partitioners. <c>written</c> is the body as the user wrote it, and
/// <c>options</c> are null if it has none. Each method comes down to one parallel loop, which keeps a kernel flat.
/// </summary>
static class Loops
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static ParallelOptions Checked(ParallelOptions options) =>
        options ?? throw new ArgumentNullException(nameof(options));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static int Limit(ParallelOptions? options) => options is null ? Workers.Unlimited : MostWorkers(options);

    static int MostWorkers(ParallelOptions options)
    {
        if (options.TaskScheduler is { } scheduler && scheduler != TaskScheduler.Default)
            throw new NotSupportedException("A loop in a kernel cannot take a TaskScheduler.");
        options.CancellationToken.ThrowIfCancellationRequested();
        return options.MaxDegreeOfParallelism > 0 ? options.MaxDegreeOfParallelism : Workers.Unlimited;
    }

    internal static ParallelLoopResult For<TIndex, TWritten>(TIndex from, TIndex to, ParallelOptions? options,
        Action<TIndex, State> body, TWritten written) where TIndex : IBinaryInteger<TIndex> =>
        Workers.Run(from, to, options, () => default(NoState), (index, state, none) =>
        {
            body(index, state);
            return none;
        }, _ => { }, written);

    internal static ParallelLoopResult ForEach<T, TWritten>(T[] source, Action<T, State, long> body,
        TWritten written) =>
        Primitive.UsesLoopState(written)
            ? ForEach(source, null, body, written)
            : Parallel.For(0, NotNull(source).Length, index => body(source[index], null!, index));

    internal static ParallelLoopResult ForEach<T, TWritten>(IEnumerable<T> source, Action<T, State, long> body,
        TWritten written)
    {
        if (Primitive.UsesLoopState(written)) return ForEach(source, null, body, written);
        ArgumentNullException.ThrowIfNull(source);
        IList<T> items = ToList(source);
        return Parallel.For(0, items.Count, index => body(items[index], null!, index));
    }

    internal static ParallelLoopResult ForEach<T, TWritten>(IEnumerable<T> source, ParallelOptions? options,
        Action<T, State, long> body, TWritten written)
    {
        ArgumentNullException.ThrowIfNull(source);
        IList<T> items = ToList(source);
        return For(0, items.Count, options, (index, state) => body(items[index], state, index), written);
    }

    internal static ParallelLoopResult ForEach<T, TLocal, TWritten>(T[] source, ParallelOptions? options,
        Func<TLocal> start,
        Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish, TWritten written) =>
        Workers.Run(0, NotNull(source).Length, options, start,
            (index, state, local) => body(source[index], state, index, local), finish, written);

    internal static ParallelLoopResult ForEach<T, TLocal, TWritten>(IEnumerable<T> source, ParallelOptions? options,
        Func<TLocal> start,
        Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish, TWritten written)
    {
        ArgumentNullException.ThrowIfNull(source);
        IList<T> items = ToList(source);
        return Workers.Run(0, items.Count, options, start,
            (index, state, local) => body(items[index], state, index, local), finish, written);
    }

    internal static ParallelLoopResult ForEach<T, TWritten>(Partitioner<T> source, Action<T, State, long> body,
        TWritten written) => ForEach(source, null, body, written);

    internal static ParallelLoopResult ForEach<T, TWritten>(Partitioner<T> source, ParallelOptions? options,
        Action<T, State, long> body, TWritten written) =>
        ForEach(source, options, () => default(NoState), (item, state, index, none) =>
        {
            body(item, state, index);
            return none;
        }, _ => { }, written);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static ParallelLoopResult ForEach<T, TLocal, TWritten>(Partitioner<T> source, ParallelOptions? options,
        Func<TLocal> start,
        Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish, TWritten written)
    {
        if (typeof(T) == typeof(Tuple<int, int>))
            return ForRanges(Own<RangePartitioner<int>>(source), options, start, body, finish, written);
        if (typeof(T) == typeof(Tuple<long, long>))
            return ForRanges(Own<RangePartitioner<long>>(source), options, start, body, finish, written);
        return ForEach(Own<ItemPartitioner<T>>(source).Items, options, start, body, finish, written);
    }

    // The body of a range often merges its own result, so ranges are as many as local states would be.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static ParallelLoopResult ForRanges<TIndex, T, TLocal, TWritten>(RangePartitioner<TIndex> ranges,
        ParallelOptions? options,
        Func<TLocal> start, Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish, TWritten written)
        where TIndex : IBinaryInteger<TIndex>
    {
        TIndex from = ranges.From;
        ulong count = Workers.Distance(from, ranges.To), size = ranges.Size;
        if (size == 0)
        {
            bool mayWait = Primitive.MayWait(written) || Primitive.MayWait(finish);
            long bytes = Math.Max(Primitive.AllocatedBytes(written), 0);
            size = (count - 1)
                / (uint)Workers.Count(count, Limit(options), bytes, false, mayWait, Primitive.LoopSharing()) + 1;
        }
        return Workers.Run(0, (long)((count - 1) / size + 1), options, start, (number, state, local) =>
        {
            ulong skipped = (ulong)number * size;
            TIndex first = from + TIndex.CreateTruncating(skipped);
            var range = new Tuple<TIndex, TIndex>(first, first + TIndex.CreateTruncating(Math.Min(size, count - skipped)));
            return body((T)(object)range, state, number, local);
        }, finish, written);
    }

    static TOwn Own<TOwn>(object source) where TOwn : class => NotNull(source) as TOwn ?? throw new NotSupportedException(
        "A kernel's Parallel.ForEach takes only a partitioner that the kernel made with Partitioner.Create.");

    // For a source that is declared as a list, both tests are the same. The copy then goes, and the heap with it.
    static IList<T> ToList<T>(IEnumerable<T> source) =>
        source as IList<T> is var list && (list is null) == (source is null) ? list! : new List<T>(source!);

    static T[] NotNull<T>(T[] source) => source ?? throw new ArgumentNullException(nameof(source));

    static object NotNull(object source) => source ?? throw new ArgumentNullException(nameof(source));
}
