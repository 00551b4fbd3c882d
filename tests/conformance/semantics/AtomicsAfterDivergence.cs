using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Lanes that part at a return come back to the first loop at different times. Each of their atomics must still reach
// the element of its own round.
public class AtomicsAfterDivergence : Case
{
    [EntryPoint]
    public static void Count(long[] own, float[] weights, byte[] flags, int[] counts, int n, int m, int step) =>
        Parallel.For(1, n, i =>
        {
            for (int round = -m; round < 1; round++)
            {
                for (int k = int.MaxValue - m; k > 0; k++) Interlocked.Add(ref counts[int.MaxValue - k + 1], step);
                own[n - 1 - i] = round + m;
            }
            if ((flags[i] & 5) == 0) return;
            for (int k = 0; k < m; k++)
            {
                if ((int)weights[k] > -7) own[n - 1 - i] = -step;
                else own[n - 1 - i] -= (n & 32) + flags[i];
                Interlocked.Add(ref counts[counts.Length - 1 - k], step);
            }
            Interlocked.Add(ref counts[i], int.MinValue);
        });

    public override void Check(HybRunner runner)
    {
        var random = new Random(1);
        for (int trial = 0; trial < 200; trial++)
        {
            int n = 100 + random.Next(900), m = random.Next(10);
            float[] weights = [.. Enumerable.Range(0, m).Select(_ => random.Next(-20, 20))];
            byte[] flags = [.. Enumerable.Range(0, n).Select(_ => (byte)random.Next(256))];
            int[] want = new int[n + 20], got = new int[n + 20];
            Count(new long[n], weights, flags, want, n, m, -2);
            runner.Bind(Count, 1 + trial % 2, 32)(new long[n], weights, flags, got, n, m, -2);
            Expect.Same(want, got, $"trial {trial}");
        }
    }
}
