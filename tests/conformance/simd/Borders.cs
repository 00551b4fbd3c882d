#nullable enable
using System;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Indices that are consecutive in most gangs but not at a border, and the divisions that flat loops find them by.
public class Borders : Case
{
    [EntryPoint]
    public static void Neighbours(double[] to, byte[] from, int width) => Parallel.For(0, to.Length, i =>
    {
        int x = i % width, y = i / width;
        if (x % 5 == 0) return;
        to[y * width + (x + 3) % width] = from[y * width + Math.Min(x + 1, width - 1)] -
            256 * from[y * width + (x < 2 ? 0 : x - 2)] + 65536 * from[y * width + (x + width - 1) % width];
    });

    [EntryPoint]
    public static void Divide(long[] results, int[] values, int divisor) => Parallel.For(0, values.Length, i =>
        results[i] = (long)(values[i] / divisor) << 32 ^ (uint)values[i] % (uint)divisor);

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        foreach (int width in new[] { 1, 3, 16, 37, 200 })
        {
            byte[] from = Enumerable.Range(0, 23 * width).Select(i => (byte)(i * 37)).ToArray();
            double[] want = new double[from.Length], got = new double[from.Length];
            Neighbours(want, from, width);
            kernels.Neighbours(got, from, width);
            Expect.Same(want, got, $"width {width}");
        }
        foreach (int divisor in new[] { 1, 3, 7, 49, -49, 65_537, int.MaxValue, int.MinValue, -2 })
        {
            // The multiples that are nearest to the ends of both types, and their neighbours.
            int[] multiples =
                [0, divisor, int.MaxValue / divisor * divisor, (int)(uint.MaxValue / (uint)divisor * (uint)divisor)];
            int[] values = [.. multiples.SelectMany(m => new[] { m - 1, m, m + 1, -m - 1, -m, -m + 1 }), int.MinValue];
            long[] want = new long[values.Length], got = new long[values.Length];
            Divide(want, values, divisor);
            kernels.Divide(got, values, divisor);
            Expect.Same(want, got, $"by {divisor}");
        }
    }
}
