// Sums and histograms that a GPU gathers by block count exactly the iterations that came to them, even after a fault.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class AtomicsBeforeFault : Case
{
    [EntryPoint]
    static void Tally(int[] keys, byte[] marks, int[] bins, long[] sum, int[] bits) => Parallel.For(0, keys.Length, i =>
    {
        int key = keys[i];
        marks[i] = 1;
        Interlocked.Increment(ref bins[key & 63]);
        Interlocked.Add(ref sum[0], key);
        Interlocked.And(ref bits[0], ~(1 << (key & 31)));
        if (key < 0) throw new InvalidOperationException();
    });

    [EntryPoint]
    static void Histogram(int[] keys, long[] bins, int[] count) => Parallel.For(0, keys.Length, i =>
    {
        Interlocked.Increment(ref bins[keys[i]]);
        Interlocked.Increment(ref count[0]);
    });

    public override void Check(HybRunner runner)
    {
        const int n = 1_000_003;
        Func<int, bool>[] faulting = [i => i == 0, i => i == n - 1, i => i % 1013 == 7, i => i >= n / 2, i => true];
        foreach (var faults in faulting)
        {
            int[] keys = Enumerable.Range(0, n).Select(i => faults(i) ? ~(i % 50) : i % 11).ToArray();
            var marks = new byte[n];
            int[] bins = new int[64], bits = [-1];
            long[] sum = [0];
            Expect.Throws<InvalidOperationException>(() => runner.Bind(Tally)(keys, marks, bins, sum, bits));
            int[] reached = keys.Where((_, i) => marks[i] == 1).ToArray();
            Expect.True(reached.Any(key => key < 0), "no faulting iteration left its mark");
            int[] want = [.. Enumerable.Range(0, 64).Select(bin => reached.Count(key => (key & 63) == bin))];
            Expect.Same(want, bins, "bins");
            Expect.Same(reached.Sum(key => (long)key), sum[0], "sum");
            Expect.Same(reached.Aggregate(-1, (all, key) => all & ~(1 << (key & 31))), bits[0], "bits");

            var wideBins = new long[11];
            int[] count = [0];
            Expect.Throws<IndexOutOfRangeException>(() => runner.Bind(Histogram)(keys, wideBins, count));
            Expect.Same(wideBins.Sum(), count[0], "count");
        }
    }
}
