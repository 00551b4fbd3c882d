using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Every overload of Parallel runs each index once. sums[1] counts the merged states, and sums[2] the started ones.
public class LocalStateOverloads : Case
{
    static long Start(long[] sums) => 0 * Interlocked.Increment(ref sums[2]);

    static void Merge(long[] sums, long sum)
    {
        Interlocked.Add(ref sums[0], sum);
        Interlocked.Increment(ref sums[1]);
    }

    [EntryPoint]
    public static void Ints(int[] values, long[] sums) =>
        Parallel.For(0, values.Length, () => Start(sums), (i, _, sum) => sum + values[i] * (long)i, sum => Merge(sums, sum));

    [EntryPoint]
    public static void AtTheLimits(int[] values, long[] sums)
    {
        Parallel.For(int.MaxValue - values.Length, int.MaxValue, () => Start(sums), (i, _, sum) => sum + i, sum => Merge(sums, sum));
        Parallel.For(long.MinValue, long.MinValue + values.Length, () => Start(sums), (i, _, sum) => sum + (i ^ 77), sum => Merge(sums, sum));
        Parallel.For(values.Length, -5, () => Start(sums), (i, _, sum) => sum + 1, sum => Merge(sums, sum));
    }

    [EntryPoint]
    public static void Items(int[] values, long[] sums)
    {
        Parallel.ForEach(values, () => Start(sums), (value, _, sum) => sum + value, sum => Merge(sums, sum));
        Parallel.ForEach(new List<int>(values), () => Start(sums), (value, _, index, sum) => sum + value * index, sum => Merge(sums, sum));
        Parallel.ForEach(values, (value, _, index) => Interlocked.Add(ref sums[0], value ^ index));
        Parallel.ForEach(Partitioner.Create(values, true), () => Start(sums), (value, _, sum) => sum + 3 * value, sum => Merge(sums, sum));
    }

    [EntryPoint]
    public static void Ranges(int[] values, long[] sums)
    {
        if (values.Length == 0) return;
        Parallel.ForEach(Partitioner.Create(0, values.Length), () => Start(sums), (range, _, sum) =>
        {
            for (int i = range.Item1; i < range.Item2; i++) sum += values[i] * (long)i;
            return sum;
        }, sum => Merge(sums, sum));
        Parallel.ForEach(Partitioner.Create(5L, 5L + values.Length, 7),
            (range, _, number) => Interlocked.Add(ref sums[0], range.Item1 * 3 + range.Item2 * number));
    }

    [EntryPoint]
    public static void PlainRanges(int[] values, long[] sums) => Parallel.ForEach(Partitioner.Create(0, values.Length + 1), range =>
    {
        long sum = 0;
        for (int i = range.Item1; i < Math.Min(range.Item2, values.Length); i++) sum += values[i];
        Interlocked.Add(ref sums[0], sum);
    });

    // One at a time, so nothing needs to be atomic.
    [EntryPoint]
    public static void Limited(int[] values, long[] sums)
    {
        var options = new ParallelOptions { MaxDegreeOfParallelism = 1 };
        Parallel.For(0, Math.Min(values.Length, 5000), options, i => sums[0] += values[i]);
        Parallel.For(0, Math.Min(values.Length, 5000), options, () => 0L, (i, _, sum) => sum + i, sum => sums[0] += sum);
    }

    [EntryPoint]
    public static void Nested(int[] values, long[] sums) => Parallel.For(0, 3, row =>
        Parallel.For(row, values.Length, () => Start(sums), (i, _, sum) => sum + values[i], sum => Merge(sums, sum)));

    [EntryPoint]
    public static void WithThreadIndex(int[] values, long[] sums) => Parallel.For(0, values.Length, () => Start(sums),
        (i, _, sum) => sum + values[i] + (threadIdx.x < 0 ? 1 : 0), sum => Merge(sums, sum));

    [EntryPoint]
    public static void Passed(int[] values, long[] sums, Func<int, ParallelLoopState, long, long> body) =>
        Parallel.For(0, values.Length, () => Start(sums), body, sum => Merge(sums, sum));

    [EntryPoint]
    public static void EmptyRange(int n) => Parallel.ForEach(Partitioner.Create(0, n), _ => { });

    public override void Check(HybRunner runner)
    {
        Action<int[], long[]>[] kernels = [Ints, AtTheLimits, Items, Ranges, PlainRanges, Limited, Nested, WithThreadIndex];
        foreach (int count in new[] { 0, 1, 33, 200_003 })
        {
            int[] values = Enumerable.Range(0, count).Select(i => i * 7919 % 1000 - 300).ToArray();
            foreach (var kernel in kernels) Compare(kernel.Method.Name, values, kernel, runner.Bind(kernel));
            Func<int, ParallelLoopState, long, long> body = (i, _, sum) => sum + values[i];
            Compare("Passed", values, (v, sums) => Passed(v, sums, body), (v, sums) => runner.Bind(Passed)(v, sums, body));
        }
        Expect.Throws<ArgumentOutOfRangeException>(() => runner.Bind(EmptyRange)(0));
    }

    static void Compare(string name, int[] values, Action<int[], long[]> direct, Action<int[], long[]> launch)
    {
        long[] want = new long[3], got = new long[3];
        direct(values, want);
        launch(values, got);
        Expect.Same(want[0], got[0], $"{name} of {values.Length}");
        Expect.Same(got[2], got[1], $"{name}: merged states");
    }
}
