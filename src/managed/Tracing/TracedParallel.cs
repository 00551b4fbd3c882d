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

    // For the next three, kernels have the same replacements as for Parallel's.
    public static ParallelLoopResult For<TLocal>(int fromInclusive, int toExclusive, Func<TLocal> localInit,
        Func<int, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally)
    {
        ArgumentNullException.ThrowIfNull(body);
        long? outer = Iteration.Current;
        return Parallel.For(fromInclusive, toExclusive, Iteration.Options, localInit, (index, state, local) =>
        {
            using var iteration = new Iteration(outer, index);
            return body(index, state, local);
        }, localFinally);
    }

    public static ParallelLoopResult ForEach<TSource>(IEnumerable<TSource> source, Action<TSource> body)
    {
        Action<(TSource, long)> named = Named(((TSource Item, long Index) pair) => body(pair.Item), pair => pair.Index);
        return Parallel.ForEach(source, Iteration.Options, (item, _, index) => named((item, index)));
    }

    public static void Invoke(params Action[] actions) => For(0, actions.Length, index => actions[index]());

    static Action<T> Named<T>(Action<T> body, Func<T, long> indexOf)
    {
        ArgumentNullException.ThrowIfNull(body);
        long? outer = Iteration.Current;
        return value =>
        {
            using var iteration = new Iteration(outer, indexOf(value));
            body(value);
        };
    }
}
