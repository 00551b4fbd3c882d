using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// An iteration sees its own stores through every name of the memory, and iterations that share a place all count.
public class Aliasing : Case
{
    [EntryPoint]
    public static void Run(int n, int[] first, int[] second, int[] counts, int[] tickets) => Parallel.For(0, n, i =>
    {
        first[i] += 5;
        second[i] *= 3;
        ref int chosen = ref i % 3 == 0 ? ref first[i] : ref second[i];
        chosen ^= first[i] << 9;
        MemoryMarshal.AsBytes(second.AsSpan())[4 * i + 1] += (byte)i;
        first[i] -= second[i] >> 4;

        if (i == n / 2) counts[0] = first[i];
        if (i % 5 != 0) Interlocked.Add(ref counts[1], i);
        AtomicExpr.apply(ref counts[6], i, (sum, term) => sum + term * term);
        Interlocked.Increment(ref counts[3 + i % 3]);
        Interlocked.Increment(ref tickets[Interlocked.Increment(ref counts[2]) - 1]);
    });

    // Lanes in step would wait for ever, so this must not be vectorised.
    [EntryPoint]
    public static void Locked(int n, int[] state) => Parallel.For(0, n, i =>
    {
        while (Interlocked.CompareExchange(ref state[0], 1, 0) != 0) { }
        Volatile.Write(ref state[1], Volatile.Read(ref state[1]) + i);
        Volatile.Write(ref state[0], 0);
    });

    public override void Check(HybRunner runner)
    {
        const int n = 301;
        foreach (bool isOneArray in new[] { false, true })
        {
            int[][] Arrays()
            {
                int[] first = [.. Enumerable.Range(-100, n)];
                return [first, isOneArray ? first : [.. Enumerable.Range(7, n)], new int[7], new int[n]];
            }
            int[][] want = Arrays(), got = Arrays();
            Run(n, want[0], want[1], want[2], want[3]);
            runner.Bind(Run)(n, got[0], got[1], got[2], got[3]);
            for (int k = 0; k < want.Length; k++) Expect.Same(want[k], got[k], $"array {k}");
        }
        int[] state = new int[2];
        runner.Bind(Locked)(64, state);
        Expect.Same([0, 64 * 63 / 2], state, "under the lock");
    }
}
