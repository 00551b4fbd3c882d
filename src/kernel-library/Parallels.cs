using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Hybridizer.KernelLibrary;

// The other loops of Parallel, in terms of the one that the transcoder knows.
[Replaces("System.Threading.Tasks.Parallel")]
[Replaces("Hybridizer.Runtime.CUDAImports.TracedParallel")]
static class Parallels
{
    public static ParallelLoopResult ForEach<T>(T[] items, Action<T> body) =>
        Parallel.For(0, items.Length, index => body(items[index]));

    public static ParallelLoopResult ForEach<T>(IEnumerable<T> items, Action<T> body)
    {
        IList<T> list = items as IList<T> ?? new List<T>(items);
        return Parallel.For(0, list.Count, index => body(list[index]));
    }

    public static void Invoke(Action[] actions) => Parallel.For(0, actions.Length, index => actions[index]());

    // .NET does not say how many local states there are, so each iteration has one. Using the loop's state is an error.
    public static ParallelLoopResult For<T>(int from, int to, Func<T> start, Func<int, ParallelLoopState, T, T> body,
        Action<T> finish) =>
        Parallel.For(from, to, index => finish(body(index, null!, start())));
}
