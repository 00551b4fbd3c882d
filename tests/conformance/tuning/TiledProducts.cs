#nullable enable
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Products in several spellings, at sizes around those of a tile. Each sum must keep .NET's order.
public class TiledProducts : Twin
{
    static readonly (int Rows, int Steps, int Columns)[] Shapes =
        [(1, 1, 1), (5, 0, 7), (64, 16, 64), (63, 17, 65), (130, 33, 191), (257, 100, 129), (700, 37, 650)];

    [EntryPoint]
    public void InLocal(float[] c, float[] a, float[] b, int rows, int steps, int columns) => Parallel.For(0, rows, i =>
    {
        for (int j = 0; j < columns; j++)
        {
            float sum = 0;
            for (int k = 0; k < steps; k++) sum += a[i * steps + k] * b[k * columns + j];
            c[i * columns + j] = sum;
        }
    });

    [EntryPoint]
    public void StepsOutside(float[] c, float[] a, float[] b, int rows, int steps, int columns) => Parallel.For(0, rows, i =>
    {
        for (int k = 0; k < steps; k++)
        {
            float left = a[i * steps + k];
            for (int j = 0; j < columns; j++) c[i * columns + j] += left * b[k * columns + j];
        }
    });

    [EntryPoint]
    public void Distances(double[] c, float[] a, float[] b, int rows, int steps, int columns) =>
        Parallel2D.For(0, columns, 0, rows, (i, j) =>
        {
            double sum = 0;
            for (int k = 0; k < steps; k++)
            {
                double difference = a[i * steps + k] - b[j * steps + k];
                sum += difference * difference;
            }
            c[i * columns + j] = Math.Sqrt(sum);
        });

    [EntryPoint]
    public void LowerTriangle(int[] c, int[] a, int rows, int steps) => Parallel.For(0, rows, i =>
    {
        for (int j = 0; j <= i; j++)
        {
            int least = int.MaxValue;
            for (int k = 0; k < steps; k++) least = Math.Min(least, a[i * steps + k] + a[j * steps + k]);
            c[i * rows + j] = least;
        }
    });

    static float[] Floats(int length, int seed) => Array.ConvertAll(Numbers(length, seed), n => n / (float)(1 << (n & 15)));

    protected override void Compare()
    {
        foreach ((int rows, int steps, int columns) in Shapes)
        {
            Same($"{rows} by {steps} by {columns}", kernels =>
            {
                float[] a = Floats(rows * steps, 1), b = Floats(steps * columns, 2);
                float[] product = Floats(rows * columns, 3), added = Floats(rows * columns, 4);
                var distances = new double[rows * columns];
                var triangle = new int[rows * rows];
                kernels.InLocal(product, a, b, rows, steps, columns);
                kernels.StepsOutside(added, a, b, rows, steps, columns);
                kernels.Distances(distances, a, b, rows, steps, columns);
                kernels.LowerTriangle(triangle, Numbers(rows * steps), rows, steps);
                return [product, added, distances, triangle];
            });
        }
        Same("a product into its left operand", kernels =>
        {
            const int side = 200;
            float[] a = Filled(side * side, i => i % 7 / 8f), b = Filled(side * side, i => (i % 5 - 2) / 64f);
            kernels.InLocal(a, a, b, side, side, side);
            return [a];
        });
        Throws<IndexOutOfRangeException>("a short operand", kernels =>
            kernels.InLocal(new float[40_000], new float[40_000], new float[39_999], 200, 200, 200));
    }
}
