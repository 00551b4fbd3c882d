using System.Collections.Concurrent;
using System.Numerics;

namespace Reference;

/// <summary>
/// The parallel loops of the twins. They run in order and gather every type of exception, since a launch reports that
/// of whichever iteration throws first.
/// </summary>
static class Parallel
{
    /// <summary>Set while only whether a kernel throws is of interest.</summary>
    public static bool StopsAtFirst { get; set; }

    public static void For(int from, int to, Action<int> body) => For((long)from, to, index => body((int)index));

    public static void For(long from, long to, Action<long> body)
    {
        var thrown = new List<Exception>();
        for (long index = from; index < to; index++)
        {
            try
            {
                body(index);
            }
            catch (Exception error) when (!StopsAtFirst)
            {
                foreach (Exception each in error is AggregateException all ? [.. all.InnerExceptions] : new[] { error })
                    if (!thrown.Exists(known => known.GetType() == each.GetType())) thrown.Add(each);
            }
        }
        if (thrown.Count > 0) throw new AggregateException(thrown);
    }

    public static void For<TLocal>(int from, int to, Func<TLocal> start,
        Func<int, ParallelLoopState?, TLocal, TLocal> body, Action<TLocal> merge) =>
        For((long)from, to, start, (index, state, local) => body((int)index, state, local), merge);

    // One state, which is also merged after an iteration has thrown.
    public static void For<TLocal>(long from, long to, Func<TLocal> start,
        Func<long, ParallelLoopState?, TLocal, TLocal> body, Action<TLocal> merge)
    {
        if (from >= to) return;
        TLocal local = start();
        For(0, 2, phase =>
        {
            if (phase == 0) For(from, to, index => local = body(index, null, local));
            else merge(local);
        });
    }

    public static void ForEach<T, TLocal>(T[] items, Func<TLocal> start,
        Func<T, ParallelLoopState?, long, TLocal, TLocal> body, Action<TLocal> merge) =>
        For(0, items.LongLength, start, (index, state, local) => body(items[index], state, index, local), merge);

    // Each index is a range of its own, so that those after one that throws still run.
    public static void ForEach<T, TLocal>(Partitioner<Tuple<T, T>> ranges, Func<TLocal> start,
        Func<Tuple<T, T>, ParallelLoopState?, TLocal, TLocal> body, Action<TLocal> merge) where T : INumber<T>
    {
        Tuple<T, T>[] all = [.. ranges.GetDynamicPartitions()];
        For(long.CreateChecked(all[0].Item1), long.CreateChecked(all[^1].Item2), start, (index, state, local) =>
            body(Tuple.Create(T.CreateChecked(index), T.CreateChecked(index + 1)), state, local), merge);
    }
}

static class Parallel2D
{
    public static void For(int fromJ, int toJ, int fromI, int toI, Action<int, int> body)
    {
        int width = Math.Max(toI - fromI, 0);
        Parallel.For(0, Math.Max(toJ - fromJ, 0) * width, cell => body(fromI + cell % width, fromJ + cell / width));
    }
}

/// <summary>The block of the launch that a twin stands for.</summary>
static class blockDim
{
    public static int x { get; set; }
}
