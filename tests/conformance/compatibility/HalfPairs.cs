using System;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// half and half2 round as System.Half does, for every value and at every tie.
public class HalfPairs : Case
{
    [EntryPoint]
    public static void Round(float[] values) => Parallel.For(0, values.Length, i => values[i] = new half(values[i]));

    [EntryPoint]
    public static void Compute(half2[] pairs, float2[] results, int[] order) => Parallel.For(0, pairs.Length, i =>
    {
        half2 a = pairs[i], b = pairs[i * 7919 % pairs.Length];
        results[i] = a * b + a - new half2(0.1f, 3);
        order[i] = (a < b ? 1 : 0) + (a >= b ? 2 : 0) + (a == b ? 4 : 0) + (a.x * b.y > a.y ? 8 : 0);
    });

    public override void Check(HybRunner runner)
    {
        float[] all =
            [.. Enumerable.Range(0, 65536).Select(bits => (float)BitConverter.UInt16BitsToHalf((ushort)bits))];
        float[] ties = [.. all.Zip(all.Skip(1), (low, high) => (low + high) / 2), 65520, -1e9f, 1e-30f];
        float[] values = [.. all, .. ties, .. ties.Select(MathF.BitIncrement), .. ties.Select(MathF.BitDecrement)];
        float[] rounded = Array.ConvertAll(values, value => (float)(Half)value);
        runner.Bind(Round)(values);
        Expect.Same(rounded, values, "rounded");

        half2[] pairs = [.. all.Zip(Enumerable.Reverse(all), (x, y) => new half2(x, y))];
        float2[] want = new float2[pairs.Length], got = new float2[pairs.Length];
        int[] wantOrder = new int[pairs.Length], gotOrder = new int[pairs.Length];
        Compute(pairs, want, wantOrder);
        runner.Bind(Compute)(pairs, got, gotOrder);
        Expect.Same(Flatten(want), Flatten(got), "computed");
        Expect.Same(wantOrder, gotOrder, "compared");
        Expect.Same(new float2(5, -2), new half2(2, 3) * new half2(new float2(3, -1)) - new half2(1, -1), "host");
    }

    static float[] Flatten(float2[] pairs) => [.. pairs.SelectMany(pair => new[] { pair.x, pair.y })];
}
