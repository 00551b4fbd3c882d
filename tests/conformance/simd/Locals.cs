using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Each iteration has its own locals, also where they are reached through an address.
public class Locals : Case
{
    const int Results = 7;

    struct Tally
    {
        public byte Count;
        public double Sum;
        public short Last;

        public void Add(int value) => (Count, Sum, Last) = ((byte)(Count + 1), Sum + value, (short)value);
    }

    [StructLayout(LayoutKind.Explicit)]
    struct Overlay
    {
        [FieldOffset(0)] public double Whole;
        [FieldOffset(1)] public int Middle;
    }

    [InlineArray(5)]
    struct Five
    {
        short first;
    }

    sealed class Counter
    {
        public long Value;
    }

    static int SortedMiddle(int seed)
    {
        Span<int> items = stackalloc int[7];
        for (int k = 0; k < items.Length; k++)
        {
            int item = (seed + k) * 7919 % 101, place = k;
            for (; place > 0 && items[place - 1] > item; place--) items[place] = items[place - 1];
            items[place] = item;
        }
        return items[3] * 1000 + items[seed % 7];
    }

    // Lanes that have left the loop keep their array, while the others make new ones.
    static double LastArray(int seed)
    {
        for (int round = 1; ; round++)
        {
            double[] fresh = new double[3];
            fresh[round % 3] += round * seed;
            if (round > seed % 5) return fresh[0] + 2 * fresh[1] + 4 * fresh[2];
        }
    }

    [EntryPoint]
    public static void Run(int n, double[] results) => Parallel.For(0, n, i =>
    {
        int at = i * Results, left = 1, right = 2;
        results[at] = SortedMiddle(i);
        results[at + 1] = LastArray(i);

        Tally tally = default;
        for (int k = 0; k < i % 6; k++) tally.Add(k * 20_000 + i);
        results[at + 2] = tally.Count + tally.Sum * tally.Last;

        Overlay overlay = new() { Whole = i + 0.25 };
        if (i % 2 == 0) overlay.Middle += i;
        results[at + 3] = overlay.Whole;

        Five five = default;
        for (int k = 0; k < 8; k++) five[(i + k * k) % 5] -= (short)(k * i);
        results[at + 4] = five[0] + 3 * five[1] + 5 * five[4];

        ref int chosen = ref i % 3 == 0 ? ref left : ref right;
        chosen += i;
        results[at + 5] = left * 1000 + right;

        Counter counter = new();
        for (int k = 0; k < i % 4; k++) System.Threading.Interlocked.Add(ref counter.Value, i);
        results[at + 6] = counter.Value;
    });

    public override void Check(HybRunner runner)
    {
        const int n = 333;
        double[] want = new double[n * Results], got = new double[n * Results];
        Run(n, want);
        runner.Bind(Run)(n, got);
        Expect.Same(want, got);
    }
}
