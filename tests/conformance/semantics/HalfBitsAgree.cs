using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Every Half widens as in .NET, and every tie between two of them rounds as there, as do the tie's neighbours.
public class HalfBitsAgree : Case
{
    [EntryPoint]
    public static void Widen(Half[] halves, float[] floats, double[] doubles) => Parallel.For(0, halves.Length, i =>
    {
        floats[i] = (float)halves[i];
        doubles[i] = (double)halves[i];
    });

    [EntryPoint]
    public static void Round(float[] floats, double[] doubles, Half[] halves) => Parallel.For(0, floats.Length, i =>
    {
        halves[2 * i] = (Half)floats[i];
        halves[2 * i + 1] = (Half)doubles[i];
    });

    [EntryPoint]
    public static void Compute(Half[] a, Half[] b, Half[] results, int[] orders) => Parallel.For(0, a.Length, i =>
    {
        Half x = a[i], y = b[i];
        results[4 * i] = x * y + x;
        results[4 * i + 1] = -x / y;
        results[4 * i + 2] = Half.Max(Half.Abs(x) - y, Half.Zero);
        results[4 * i + 3] = Half.Sqrt(x) + (Half)i;
        orders[i] = (x < y ? 1 : 0) | (x <= y ? 2 : 0) | (x == y ? 4 : 0) | (x != y ? 8 : 0) | (x > y ? 16 : 0) |
            (x >= y ? 32 : 0) | (Half.Abs(x) >= Half.Zero ? 64 : 0);
    });

    static void Same(Half[] want, Half[] got, string what) =>
        Expect.Same(Array.ConvertAll(want, x => (float)x), Array.ConvertAll(got, x => (float)x), what);

    static void CheckRounding(HybRunner runner, Half[] all)
    {
        List<double> ties = [0, 65520, 1e-40, 1e-300, 1e30, 1e300, double.PositiveInfinity, double.NaN];
        for (int bits = 0; bits < 0x7BFF; bits++) ties.Add(((double)all[bits] + (double)all[bits + 1]) / 2);
        ties.AddRange(ties.ConvertAll(x => -x));
        float[] floats = [.. ties.Select(x => (float)x).SelectMany(x => new[] { float.BitDecrement(x), x, float.BitIncrement(x) })];
        double[] doubles = [.. ties.SelectMany(x => new[] { double.BitDecrement(x), x, double.BitIncrement(x) })];
        Half[] want = new Half[2 * floats.Length], got = new Half[want.Length];
        Round(floats, doubles, want);
        runner.Bind(Round)(floats, doubles, got);
        Same(want, got, "rounded");
    }

    public override void Check(HybRunner runner)
    {
        Half[] all = [.. Enumerable.Range(0, 65536).Select(bits => BitConverter.UInt16BitsToHalf((ushort)bits))];
        var floats = new float[all.Length];
        var doubles = new double[all.Length];
        runner.Bind(Widen)(all, floats, doubles);
        Expect.Same(Array.ConvertAll(all, x => (float)x), floats, "floats");
        Expect.Same(Array.ConvertAll(all, x => (double)x), doubles, "doubles");

        CheckRounding(runner, all);

        foreach (Func<int, int> partner in new Func<int, int>[] { i => i, i => i ^ 0x8000, i => i * 12347 & 0xFFFF })
        {
            Half[] others = [.. all.Select((_, i) => all[partner(i)])];
            Half[] want = new Half[4 * all.Length], got = new Half[want.Length];
            int[] wantOrders = new int[all.Length], gotOrders = new int[all.Length];
            Compute(all, others, want, wantOrders);
            runner.Bind(Compute)(all, others, got, gotOrders);
            Same(want, got, "computed");
            Expect.Same(wantOrders, gotOrders, "comparisons");
        }
    }
}
