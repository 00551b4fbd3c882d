using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;

#pragma warning disable CS1591

namespace Hybridizer.Runtime.CUDAImports;

// The rest of Parallel, so that host code beside the kernels compiles and runs as it does without tracing.
public static partial class TracedParallel
{
    public static Task ForAsync<T>(T fromInclusive, T toExclusive,
        Func<T, CancellationToken, ValueTask> body) where T : IBinaryInteger<T> =>
        Parallel.ForAsync(fromInclusive, toExclusive, body);
    public static Task ForAsync<T>(T fromInclusive, T toExclusive, CancellationToken cancellationToken,
        Func<T, CancellationToken, ValueTask> body) where T : IBinaryInteger<T> =>
        Parallel.ForAsync(fromInclusive, toExclusive, cancellationToken, body);
    public static Task ForAsync<T>(T fromInclusive, T toExclusive, ParallelOptions parallelOptions,
        Func<T, CancellationToken, ValueTask> body) where T : IBinaryInteger<T> =>
        Parallel.ForAsync(fromInclusive, toExclusive, parallelOptions, body);
    public static ParallelLoopResult ForEach<TSource>(OrderablePartitioner<TSource> source,
        Action<TSource, ParallelLoopState, long> body) => Parallel.ForEach(source, body);
    public static ParallelLoopResult ForEach<TSource>(OrderablePartitioner<TSource> source,
        ParallelOptions parallelOptions, Action<TSource, ParallelLoopState, long> body) =>
        Parallel.ForEach(source, parallelOptions, body);
    public static ParallelLoopResult ForEach<TSource>(Partitioner<TSource> source,
        Action<TSource, ParallelLoopState> body) => Parallel.ForEach(source, body);
    public static ParallelLoopResult ForEach<TSource>(Partitioner<TSource> source, Action<TSource> body) =>
        Parallel.ForEach(source, body);
    public static ParallelLoopResult ForEach<TSource>(Partitioner<TSource> source, ParallelOptions parallelOptions,
        Action<TSource, ParallelLoopState> body) => Parallel.ForEach(source, parallelOptions, body);
    public static ParallelLoopResult ForEach<TSource>(Partitioner<TSource> source, ParallelOptions parallelOptions,
        Action<TSource> body) => Parallel.ForEach(source, parallelOptions, body);
    public static ParallelLoopResult ForEach<TSource, TLocal>(OrderablePartitioner<TSource> source,
        Func<TLocal> localInit, Func<TSource, ParallelLoopState, long, TLocal, TLocal> body,
        Action<TLocal> localFinally) => Parallel.ForEach(source, localInit, body, localFinally);
    public static ParallelLoopResult ForEach<TSource, TLocal>(OrderablePartitioner<TSource> source,
        ParallelOptions parallelOptions, Func<TLocal> localInit,
        Func<TSource, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.ForEach(source, parallelOptions, localInit, body, localFinally);
    public static ParallelLoopResult ForEach<TSource, TLocal>(Partitioner<TSource> source, Func<TLocal> localInit,
        Func<TSource, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.ForEach(source, localInit, body, localFinally);
    public static ParallelLoopResult ForEach<TSource, TLocal>(Partitioner<TSource> source,
        ParallelOptions parallelOptions, Func<TLocal> localInit, Func<TSource, ParallelLoopState, TLocal, TLocal> body,
        Action<TLocal> localFinally) => Parallel.ForEach(source, parallelOptions, localInit, body, localFinally);
    public static Task ForEachAsync<TSource>(IAsyncEnumerable<TSource> source,
        Func<TSource, CancellationToken, ValueTask> body) => Parallel.ForEachAsync(source, body);
    public static Task ForEachAsync<TSource>(IAsyncEnumerable<TSource> source, CancellationToken cancellationToken,
        Func<TSource, CancellationToken, ValueTask> body) => Parallel.ForEachAsync(source, cancellationToken, body);
    public static Task ForEachAsync<TSource>(IAsyncEnumerable<TSource> source, ParallelOptions parallelOptions,
        Func<TSource, CancellationToken, ValueTask> body) => Parallel.ForEachAsync(source, parallelOptions, body);
    public static Task ForEachAsync<TSource>(IEnumerable<TSource> source,
        Func<TSource, CancellationToken, ValueTask> body) => Parallel.ForEachAsync(source, body);
    public static Task ForEachAsync<TSource>(IEnumerable<TSource> source, CancellationToken cancellationToken,
        Func<TSource, CancellationToken, ValueTask> body) => Parallel.ForEachAsync(source, cancellationToken, body);
    public static Task ForEachAsync<TSource>(IEnumerable<TSource> source, ParallelOptions parallelOptions,
        Func<TSource, CancellationToken, ValueTask> body) => Parallel.ForEachAsync(source, parallelOptions, body);
}
