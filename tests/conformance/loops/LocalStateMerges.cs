using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// States of every size, and the usual ways to merge them. Each would not end, or run out of memory, with a state for
// each iteration or for each thread that a GPU has.
public class LocalStateMerges : Case
{
    const int Count = 4_000_000;

    sealed class Extremes
    {
        public long Least = long.MaxValue, Most = long.MinValue;
    }

    static int Hash(int i) => (int)((uint)i * 2654435761u >> 8);

    [EntryPoint]
    public static void ByCompareExchange(long[] result)
    {
        double total = 0;
        Parallel.For(0, Count, () => 0.0, (i, _, sum) => sum + (i & 255), sum =>
        {
            double seen;
            do seen = total;
            while (Interlocked.CompareExchange(ref total, seen + sum, seen) != seen);
        });
        result[0] = (long)total;
    }

    [EntryPoint]
    public static void UnderSpinLock(long[] result) => Parallel.For(0, Count, () => new Extremes(), (i, _, own) =>
    {
        (own.Least, own.Most) = (Math.Min(own.Least, -Hash(i)), Math.Max(own.Most, Hash(i)));
        return own;
    }, own =>
    {
        while (Interlocked.Exchange(ref result[2], 1) != 0) { }
        (result[0], result[1]) = (Math.Min(result[0], own.Least), Math.Max(result[1], own.Most));
        Interlocked.Exchange(ref result[2], 0);
    });

    [EntryPoint]
    public static void SmallHistogram(long[] result) => Parallel.For(0, Count, () => new int[64], (i, _, bins) =>
    {
        bins[Hash(i) % 64]++;
        return bins;
    }, bins => AddBins(result, bins));

    [EntryPoint]
    public static void LargeHistogram(long[] result) => Parallel.For(0, Count, () => new int[result.Length], (i, _, bins) =>
    {
        bins[Hash(i) % bins.Length]++;
        return bins;
    }, bins => AddBins(result, bins));

    static void AddBins(long[] result, int[] bins)
    {
        for (int bin = 0; bin < bins.Length; bin++)
            if (bins[bin] != 0) Interlocked.Add(ref result[bin], bins[bin]);
    }

    // Some 8 GB of garbage, beside a state that grows.
    [EntryPoint]
    public static void WithGarbage(long[] result) => Parallel.For(0, Count / 4, () => new List<int>(), (i, _, kept) =>
    {
        int[] scratch = new int[2000 + i % 7];
        scratch[i % 2000] = i;
        if (i % 5 == 0) kept.Add(scratch[i % 2000] + scratch[^1]);
        return kept;
    }, kept =>
    {
        foreach (int value in kept) Interlocked.Add(ref result[value % 100], value);
    });

    // The states outlive the loop, so none may be freed.
    [EntryPoint]
    public static void KeptForLater(long[] result)
    {
        var lists = new List<int>?[100_000];
        int count = 0;
        Parallel.For(0, lists.Length, () => new List<int>(), (i, _, own) =>
        {
            own.Add(Hash(i));
            return own;
        }, own => lists[Interlocked.Increment(ref count) - 1] = own);
        Parallel.For(0, count, k =>
        {
            foreach (int value in lists[k]!) Interlocked.Add(ref result[value % 100], value);
        });
    }

    public override void Check(HybRunner runner)
    {
        Action<long[]>[] kernels = [ByCompareExchange, UnderSpinLock, SmallHistogram, LargeHistogram, WithGarbage, KeptForLater];
        foreach (var kernel in kernels)
        {
            long[] want = new long[200_000], got = new long[want.Length];
            kernel(want);
            runner.Bind(kernel)(got);
            Expect.Same(want, got, kernel.Method.Name);
        }
    }
}
