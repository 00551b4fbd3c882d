#nullable enable
using System;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Inner loops in which all iterations of the parallel loop read the same elements.
public class AllPairs : Twin
{
    [EntryPoint]
    public void Pull(Vector4[] bodies, float[] pulls) => Parallel.For(0, pulls.Length, i =>
    {
        float sum = i;
        foreach (Vector4 other in bodies) sum += other.W / (1 + MathF.Abs(other.X * i - other.Y) + other.Z * other.Z);
        pulls[i] = sum;
    });

    [EntryPoint]
    public void Nearest(short[] x, long[] y, int[] nearest, int n) => Parallel.For(0, nearest.Length, i =>
    {
        if (i % 100 == 37) return;
        long least = long.MaxValue;
        for (int j = 1; j < n; j++)
        {
            if (j == i) continue;
            long distance = (x[j] - i) * (long)(x[j - 1] + i) ^ y[n - j];
            if (distance < least) (least, nearest[i]) = (distance, j);
        }
    });

    [EntryPoint]
    public void OnlyWithin(int[] table, int[] sums, int n) => Parallel.For(0, sums.Length, i =>
    {
        int sum = 0;
        for (int j = 0; j < n; j++)
            if (j < table.Length) sum = sum * 3 + (table[j] ^ i);
        sums[i] = sum;
    });

    protected override void Compare()
    {
        foreach ((int rows, int n) in new[] { (1, 31), (33, 32), (20_001, 97), (17_000, 300) })
        {
            Same($"{rows} against {n}", kernels =>
            {
                int[] numbers = Numbers(n), nearest = new int[rows], sums = new int[rows];
                var pulls = new float[rows];
                kernels.Pull(Array.ConvertAll(numbers, v => new Vector4(v % 7, v % 101, v % 13, v)), pulls);
                kernels.Nearest(Array.ConvertAll(numbers, v => (short)v), Array.ConvertAll(numbers, v => v * 999_983L), nearest, n);
                kernels.OnlyWithin(numbers, sums, n + 1000);
                return [pulls, nearest, sums];
            });
        }
    }
}
