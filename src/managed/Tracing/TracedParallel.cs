using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Threading.Tasks;

// Each member is documented where Parallel has it.
#pragma warning disable CS1591

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// What the name <see cref="Parallel"/> stands for in a build with a trace level. .NET does not tell a method which
/// iteration called it, so the loops that kernels can run note their index for <see cref="KernelTrace"/>.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public static partial class TracedParallel
{
    public static ParallelLoopResult For(int fromInclusive, int toExclusive, Action<int> body) => KernelContext.InKernel
        ? Parallel.For(fromInclusive, toExclusive, body)
        : Parallel.For(fromInclusive, toExclusive, Iteration.Options, Named(body, index => index));

    public static ParallelLoopResult For(long fromInclusive, long toExclusive, Action<long> body) =>
        KernelContext.InKernel
            ? Parallel.For(fromInclusive, toExclusive, body)
            : Parallel.For(fromInclusive, toExclusive, Iteration.Options, Named(body, index => index));

    // For the rest, kernels have the same replacements as for Parallel's.
    public static ParallelLoopResult For(int fromInclusive, int toExclusive, Action<int, ParallelLoopState> body) =>
        Parallel.For(fromInclusive, toExclusive, Iteration.Options, Named(body, index => index));

    public static ParallelLoopResult For<TLocal>(int fromInclusive, int toExclusive, Func<TLocal> localInit,
        Func<int, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.For(fromInclusive, toExclusive, Iteration.Options, localInit, Named(body, index => index),
            localFinally);

    public static ParallelLoopResult For(int fromInclusive, int toExclusive, ParallelOptions parallelOptions,
        Action<int> body) => Parallel.For(fromInclusive, toExclusive, parallelOptions, Named(body, index => index));

    public static ParallelLoopResult For(int fromInclusive, int toExclusive, ParallelOptions parallelOptions,
        Action<int, ParallelLoopState> body) =>
        Parallel.For(fromInclusive, toExclusive, parallelOptions, Named(body, index => index));

    public static ParallelLoopResult For<TLocal>(int fromInclusive, int toExclusive, ParallelOptions parallelOptions,
        Func<TLocal> localInit, Func<int, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.For(fromInclusive, toExclusive, parallelOptions, localInit, Named(body, index => index), localFinally);

    public static ParallelLoopResult For(long fromInclusive, long toExclusive, Action<long, ParallelLoopState> body) =>
        Parallel.For(fromInclusive, toExclusive, Iteration.Options, Named(body, index => index));

    public static ParallelLoopResult For<TLocal>(long fromInclusive, long toExclusive, Func<TLocal> localInit,
        Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.For(fromInclusive, toExclusive, Iteration.Options, localInit, Named(body, index => index),
            localFinally);

    public static ParallelLoopResult For(long fromInclusive, long toExclusive, ParallelOptions parallelOptions,
        Action<long> body) => Parallel.For(fromInclusive, toExclusive, parallelOptions, Named(body, index => index));

    public static ParallelLoopResult For(long fromInclusive, long toExclusive, ParallelOptions parallelOptions,
        Action<long, ParallelLoopState> body) =>
        Parallel.For(fromInclusive, toExclusive, parallelOptions, Named(body, index => index));

    public static ParallelLoopResult For<TLocal>(long fromInclusive, long toExclusive, ParallelOptions parallelOptions,
        Func<TLocal> localInit, Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.For(fromInclusive, toExclusive, parallelOptions, localInit, Named(body, index => index), localFinally);

    public static ParallelLoopResult ForEach<TSource>(IEnumerable<TSource> source, Action<TSource> body) =>
        Parallel.ForEach(source, Iteration.Options, NamedItem<TSource>(body, (item, _, _) => body(item)));

    public static ParallelLoopResult ForEach<TSource>(IEnumerable<TSource> source,
        Action<TSource, ParallelLoopState> body) =>
        Parallel.ForEach(source, Iteration.Options, NamedItem<TSource>(body, (item, state, _) => body(item, state)));

    public static ParallelLoopResult ForEach<TSource>(IEnumerable<TSource> source,
        Action<TSource, ParallelLoopState, long> body) =>
        Parallel.ForEach(source, Iteration.Options, NamedItem(body, body));

    public static ParallelLoopResult ForEach<TSource, TLocal>(IEnumerable<TSource> source, Func<TLocal> localInit,
        Func<TSource, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.ForEach(source, Iteration.Options, localInit, NamedItem<TSource, TLocal>(body, (item, state, _, local)
            => body(item, state, local)), localFinally);

    public static ParallelLoopResult ForEach<TSource, TLocal>(IEnumerable<TSource> source, Func<TLocal> localInit,
        Func<TSource, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.ForEach(source, Iteration.Options, localInit, NamedItem(body, body), localFinally);

    public static ParallelLoopResult ForEach<TSource>(IEnumerable<TSource> source, ParallelOptions parallelOptions,
        Action<TSource> body) =>
        Parallel.ForEach(source, parallelOptions, NamedItem<TSource>(body, (item, _, _) => body(item)));

    public static ParallelLoopResult ForEach<TSource>(IEnumerable<TSource> source, ParallelOptions parallelOptions,
        Action<TSource, ParallelLoopState> body) =>
        Parallel.ForEach(source, parallelOptions, NamedItem<TSource>(body, (item, state, _) => body(item, state)));

    public static ParallelLoopResult ForEach<TSource>(IEnumerable<TSource> source, ParallelOptions parallelOptions,
        Action<TSource, ParallelLoopState, long> body) =>
        Parallel.ForEach(source, parallelOptions, NamedItem(body, body));

    public static ParallelLoopResult ForEach<TSource, TLocal>(IEnumerable<TSource> source,
        ParallelOptions parallelOptions, Func<TLocal> localInit, Func<TSource, ParallelLoopState, TLocal, TLocal> body,
        Action<TLocal> localFinally) =>
        Parallel.ForEach(source, parallelOptions, localInit, NamedItem<TSource, TLocal>(body, (item, state, _, local) =>
            body(item, state, local)), localFinally);

    public static ParallelLoopResult ForEach<TSource, TLocal>(IEnumerable<TSource> source,
        ParallelOptions parallelOptions, Func<TLocal> localInit,
        Func<TSource, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        Parallel.ForEach(source, parallelOptions, localInit, NamedItem(body, body), localFinally);

    public static void Invoke(params Action[] actions) => For(0, actions.Length, index => actions[index]());

    public static void Invoke(ParallelOptions parallelOptions, params Action[] actions) =>
        For(0, actions.Length, parallelOptions, index => actions[index]());

    static Action<T> Named<T>(Action<T> body, Func<T, long> indexOf)
    {
        Func<long, Iteration> start = Starter(body);
        return index => { using (start(indexOf(index))) body(index); };
    }

    static Action<T, ParallelLoopState> Named<T>(Action<T, ParallelLoopState> body, Func<T, long> indexOf)
    {
        Func<long, Iteration> start = Starter(body);
        return (index, state) => { using (start(indexOf(index))) body(index, state); };
    }

    static Func<T, ParallelLoopState, TLocal, TLocal> Named<T, TLocal>(Func<T, ParallelLoopState, TLocal, TLocal> body,
        Func<T, long> indexOf)
    {
        Func<long, Iteration> start = Starter(body);
        return (index, state, local) => { using (start(indexOf(index))) return body(index, state, local); };
    }

    static Action<T, ParallelLoopState, long> NamedItem<T>(Delegate body, Action<T, ParallelLoopState, long> call)
    {
        Func<long, Iteration> start = Starter(body);
        return (item, state, index) => { using (start(index)) call(item, state, index); };
    }

    static Func<T, ParallelLoopState, long, TLocal, TLocal> NamedItem<T, TLocal>(Delegate body,
        Func<T, ParallelLoopState, long, TLocal, TLocal> call)
    {
        Func<long, Iteration> start = Starter(body);
        return (item, state, index, local) => { using (start(index)) return call(item, state, index, local); };
    }

    // It is called where the loop starts, and what it returns where an iteration does.
    static Func<long, Iteration> Starter(Delegate body)
    {
        ArgumentNullException.ThrowIfNull(body);
        long? outer = Iteration.Current;
        return index => new Iteration(outer, index);
    }
}
