using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading.Tasks;
using State = System.Threading.Tasks.ParallelLoopState;

namespace Hybridizer.KernelLibrary;

// The overloads of Parallel, each in terms of Loops.
[Replaces("System.Threading.Tasks.Parallel")]
[Replaces("Hybridizer.Runtime.CUDAImports.TracedParallel")]
static class Parallels
{
    const ParallelOptions? Any = null;

    public static void Invoke(Action[] actions) => Parallel.For(0, actions.Length, index => actions[index]());

    public static void Invoke(ParallelOptions options, Action[] actions) =>
        For(0, actions.Length, options, index => actions[index]());

    public static ParallelLoopResult For(int from, int to, Action<int, State> body) =>
        Primitive.UsesLoopState(body)
            ? Loops.For(from, to, Any, body, body)
            : Parallel.For(from, to, index => body(index, null!));

    public static ParallelLoopResult For(int from, int to, ParallelOptions options, Action<int> body) =>
        Loops.For(from, to, Loops.Checked(options), (index, _) => body(index), body);

    public static ParallelLoopResult For(int from, int to, ParallelOptions options, Action<int, State> body) =>
        Loops.For(from, to, Loops.Checked(options), body, body);

    public static ParallelLoopResult For<TLocal>(int from, int to, Func<TLocal> start,
        Func<int, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Workers.Run(from, to, Any, start, body, finish, body);

    public static ParallelLoopResult For<TLocal>(int from, int to, ParallelOptions options, Func<TLocal> start,
        Func<int, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Workers.Run(from, to, Loops.Checked(options), start, body, finish, body);

    public static ParallelLoopResult For(long from, long to, Action<long, State> body) =>
        Primitive.UsesLoopState(body)
            ? Loops.For(from, to, Any, body, body)
            : Parallel.For(from, to, index => body(index, null!));

    public static ParallelLoopResult For(long from, long to, ParallelOptions options, Action<long> body) =>
        Loops.For(from, to, Loops.Checked(options), (index, _) => body(index), body);

    public static ParallelLoopResult For(long from, long to, ParallelOptions options, Action<long, State> body) =>
        Loops.For(from, to, Loops.Checked(options), body, body);

    public static ParallelLoopResult For<TLocal>(long from, long to, Func<TLocal> start,
        Func<long, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Workers.Run(from, to, Any, start, body, finish, body);

    public static ParallelLoopResult For<TLocal>(long from, long to, ParallelOptions options, Func<TLocal> start,
        Func<long, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Workers.Run(from, to, Loops.Checked(options), start, body, finish, body);

    public static ParallelLoopResult ForEach<T>(T[] source, Action<T> body) =>
        Loops.ForEach(source, (item, _, _) => body(item), body);

    public static ParallelLoopResult ForEach<T>(T[] source, Action<T, State> body) =>
        Loops.ForEach(source, (item, state, _) => body(item, state), body);

    public static ParallelLoopResult ForEach<T>(T[] source, Action<T, State, long> body) =>
        Loops.ForEach(source, body, body);

    public static ParallelLoopResult ForEach<T, TLocal>(T[] source, Func<TLocal> start,
        Func<T, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Any, start, (item, state, _, local) => body(item, state, local), finish, body);

    public static ParallelLoopResult ForEach<T, TLocal>(T[] source, Func<TLocal> start,
        Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Any, start, body, finish, body);

    public static ParallelLoopResult ForEach<T>(IEnumerable<T> source, Action<T> body) =>
        Loops.ForEach(source, (item, _, _) => body(item), body);

    public static ParallelLoopResult ForEach<T>(IEnumerable<T> source, Action<T, State> body) =>
        Loops.ForEach(source, (item, state, _) => body(item, state), body);

    public static ParallelLoopResult ForEach<T>(IEnumerable<T> source, Action<T, State, long> body) =>
        Loops.ForEach(source, body, body);

    public static ParallelLoopResult ForEach<T, TLocal>(IEnumerable<T> source, Func<TLocal> start,
        Func<T, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Any, start, (item, state, _, local) => body(item, state, local), finish, body);

    public static ParallelLoopResult ForEach<T, TLocal>(IEnumerable<T> source, Func<TLocal> start,
        Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Any, start, body, finish, body);

    public static ParallelLoopResult ForEach<T>(IEnumerable<T> source, ParallelOptions options, Action<T> body) =>
        Loops.ForEach(source, Loops.Checked(options), (item, _, _) => body(item), body);

    public static ParallelLoopResult ForEach<T>(IEnumerable<T> source, ParallelOptions options,
        Action<T, State> body) =>
        Loops.ForEach(source, Loops.Checked(options), (item, state, _) => body(item, state), body);

    public static ParallelLoopResult ForEach<T>(IEnumerable<T> source, ParallelOptions options,
        Action<T, State, long> body) =>
        Loops.ForEach(source, Loops.Checked(options), body, body);

    public static ParallelLoopResult ForEach<T, TLocal>(IEnumerable<T> source, ParallelOptions options,
        Func<TLocal> start, Func<T, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Loops.Checked(options), start, (item, state, _, local) => body(item, state, local),
            finish, body);

    public static ParallelLoopResult ForEach<T, TLocal>(IEnumerable<T> source, ParallelOptions options,
        Func<TLocal> start, Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Loops.Checked(options), start, body, finish, body);

    public static ParallelLoopResult ForEach<T>(Partitioner<T> source, Action<T> body) =>
        Loops.ForEach(source, (item, _, _) => body(item), body);

    public static ParallelLoopResult ForEach<T>(Partitioner<T> source, Action<T, State> body) =>
        Loops.ForEach(source, (item, state, _) => body(item, state), body);

    public static ParallelLoopResult ForEach<T, TLocal>(Partitioner<T> source, Func<TLocal> start,
        Func<T, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Any, start, (item, state, _, local) => body(item, state, local), finish, body);

    public static ParallelLoopResult ForEach<T>(Partitioner<T> source, ParallelOptions options, Action<T> body) =>
        Loops.ForEach(source, Loops.Checked(options), (item, _, _) => body(item), body);

    public static ParallelLoopResult ForEach<T>(Partitioner<T> source, ParallelOptions options,
        Action<T, State> body) =>
        Loops.ForEach(source, Loops.Checked(options), (item, state, _) => body(item, state), body);

    public static ParallelLoopResult ForEach<T, TLocal>(Partitioner<T> source, ParallelOptions options,
        Func<TLocal> start, Func<T, State, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Loops.Checked(options), start, (item, state, _, local) => body(item, state, local),
            finish, body);

    public static ParallelLoopResult ForEach<T>(OrderablePartitioner<T> source, Action<T, State, long> body) =>
        Loops.ForEach(source, body, body);

    public static ParallelLoopResult ForEach<T, TLocal>(OrderablePartitioner<T> source, Func<TLocal> start,
        Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Any, start, body, finish, body);

    public static ParallelLoopResult ForEach<T>(OrderablePartitioner<T> source, ParallelOptions options,
        Action<T, State, long> body) =>
        Loops.ForEach(source, Loops.Checked(options), body, body);

    public static ParallelLoopResult ForEach<T, TLocal>(OrderablePartitioner<T> source, ParallelOptions options,
        Func<TLocal> start, Func<T, State, long, TLocal, TLocal> body, Action<TLocal> finish) =>
        Loops.ForEach(source, Loops.Checked(options), start, body, finish, body);
}
