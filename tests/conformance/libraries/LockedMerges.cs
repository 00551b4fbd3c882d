using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Locks around merges: those that become atomic operations, and those that have to stay.
public class LockedMerges : Case
{
    public sealed class Summary
    {
        public long Sum, Bits;
        public int Count, Least = int.MaxValue, BestIndex = -1;
        public double Total, Most = double.MinValue, Best = double.MaxValue;

        public void Add(int value)
        {
            Sum += value;
            Count++;
        }
    }

    static readonly object Gate = new();

    [EntryPoint]
    public static void InBody(int[] values, Summary summary) => Parallel.For(0, values.Length, i =>
    {
        lock (summary)
        {
            summary.Add(values[i]);
            summary.Bits |= 1L << values[i];
            summary.Total -= values[i];
            summary.Least = Math.Min(summary.Least, values[i]);
            if (values[i] * 0.5 > summary.Most) summary.Most = values[i] * 0.5;
        }
    });

    [EntryPoint]
    public static void InFinally(int[] values, int[] bins) => Parallel.For(0, values.Length, () => new int[8],
        (i, _, own) =>
        {
            own[values[i] & 7]++;
            return own;
        },
        own =>
        {
            lock (bins)
                for (int k = 0; k < own.Length; k++) bins[k] += own[k];
        });

    [EntryPoint]
    public static void IntoArray(int[] values, int[] total) => Parallel.For(1, values.Length, i =>
    {
        lock (Gate) total[0] += values[i];
    });

    [EntryPoint]
    public static void Closest(int[] values, Summary summary) => Parallel.For(0, values.Length, i =>
    {
        double distance = Math.Abs(values[i] - 400.25) + i * 1e-9;
        lock (Gate)
            if (distance < summary.Best) (summary.Best, summary.BestIndex) = (distance, i);
    });

    // Each sum is paired with a count that a second section reads. The gate is the kernel's own.
    [EntryPoint]
    public static void Observed(int count, int[] pair, int[] torn)
    {
        var gate = new object();
        Parallel.For(0, count, i =>
        {
            lock (gate)
            {
                pair[0] += 3;
                pair[1] += 1;
            }
            lock (gate) torn[i] = pair[0] - 3 * pair[1];
        });
    }

    [EntryPoint]
    public static void Collect(int[] values, List<int> multiples, Dictionary<int, int> counts) =>
        Parallel.For(0, values.Length, i =>
        {
            if (values[i] % 7 != 0) return;
            lock (multiples)
            {
                multiples.Add(i);
                lock (counts) counts[values[i] % 5] = counts.GetValueOrDefault(values[i] % 5) + 1;
            }
        });

    [EntryPoint]
    public static void Faulting(int count, int[] order) => Parallel.For(0, count, i =>
    {
        lock (order) order[++order[0]] = i;
    });

    // Each iteration that starts also ends, and is merged, though the one that holds the locks throws.
    [EntryPoint]
    public static void Forsaken(int count, List<int> entered, int[] started, int[] merged) => Parallel.For(0, count,
        () => 0, (i, _, own) =>
        {
            Interlocked.Increment(ref started[0]);
            lock (Gate)
                lock (entered) entered.Add(entered.Count == 40 && started[1]++ == 0 ? started[i + 2] : i);
            return own + 1;
        },
        own => Interlocked.Add(ref merged[0], own));

    [EntryPoint]
    public static void InBlocks(int[] order)
    {
        int rank = blockIdx.x * blockDim.x + threadIdx.x;
        // The holder of each block's lock waits at a barrier, and the threads ahead of it for the holder.
        object gate = Gates[blockIdx.x];
        if (threadIdx.x == blockDim.x - 1) Monitor.Enter(gate);
        CUDAIntrinsics.__syncthreads();
        if (threadIdx.x != blockDim.x - 1) Monitor.Enter(gate);
        order[rank] = order[order.Length - 1 - blockIdx.x]++;
        Monitor.Exit(gate);
    }

    static readonly object[] Gates = [new(), new()];

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        int[] values = [.. Enumerable.Range(0, 20_000).Select(i => i * 7919 % 1000 - 100)];

        Summary want = new(), got = new();
        InBody(values, want);
        Closest(values, want);
        kernels.InBody(values, got);
        kernels.Closest(values, got);
        Expect.Same((want.Sum, want.Count, want.Bits, want.Total, want.Least, want.Most, want.Best, want.BestIndex),
            (got.Sum, got.Count, got.Bits, got.Total, got.Least, got.Most, got.Best, got.BestIndex));

        int[] wantBins = new int[8], bins = new int[8], total = [0];
        InFinally(values, wantBins);
        kernels.InFinally(values, bins);
        Expect.Same(wantBins, bins, "bins");
        kernels.IntoArray(values, total);
        Expect.Same(values.Skip(1).Sum(), total[0], "total");
        Expect.Throws<NotSupportedException>(() => kernels.IntoArray(bins, bins), "different");

        int[] pair = new int[2], torn = new int[3000];
        kernels.Observed(torn.Length, pair, torn);
        Expect.Same([9000, 3000, 0], [pair[0], pair[1], torn.Count(difference => difference != 0)], "pair");

        List<int> wantMultiples = [], multiples = [];
        Dictionary<int, int> wantCounts = [], counts = [];
        Collect(values, wantMultiples, wantCounts);
        kernels.Collect(values, multiples, counts);
        Expect.Same([.. wantMultiples.Order()], multiples.Order().ToArray(), "multiples");
        Expect.Same([.. wantCounts.OrderBy(entry => entry.Key)], counts.OrderBy(entry => entry.Key).ToArray(),
            "counts");

        Expect.Throws<IndexOutOfRangeException>(() => kernels.Faulting(5000, new int[100]));
        List<int> entered = [];
        int[] started = [0, 0], merged = [0];
        Expect.Throws<IndexOutOfRangeException>(() => kernels.Forsaken(2000, entered, started, merged));
        Expect.Same([started[0] - 1, started[0] - 1], [entered.Count, merged[0]], "iterations after a fault");

        int[] order = new int[2 * 48 + 2];
        runner.SetDistrib(2, 48).Wrap(this).InBlocks(order);
        Expect.Same([.. Enumerable.Range(0, 48)], order[48..96].Order().ToArray(), "turns in a block");
        Expect.Same([0, 0], new[] { order[47], order[95] }, "the first holders");
    }
}
