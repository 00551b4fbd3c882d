#nullable enable
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Inner loops that the lanes of a team share. Sums of floats must keep .NET's order, and so its bits.
public class SharedInnerLoops : Twin
{
    static readonly (int Rows, int Columns)[] Shapes = [(1, 1), (3, 15), (5, 16), (37, 33), (9, 128), (70, 131), (33, 1025)];

    [EntryPoint]
    public void Products(float[] y, float[] a, float[] x, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++) y[r] += a[r * columns + c] * x[c];
    });

    [EntryPoint]
    public void Extremes(int[] places, int[] totals, int[] a, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        int place = 0, best = int.MinValue, total = 0;
        for (int c = 0; c < columns; c++)
        {
            // Few values, so that the first of equals has to win.
            int value = a[r * columns + c] & 15;
            if (value > best) (best, place) = (value, c);
            total += a[r * columns + c];
        }
        (places[r], totals[r]) = (place, total);
    });

    [EntryPoint]
    public void Normalise(float[] a, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        Span<float> row = a.AsSpan(r * columns, columns);
        float squares = 0;
        foreach (float value in row) squares += value * value;
        float scale = 1 / MathF.Sqrt(squares + 1);
        for (int c = 0; c < row.Length; c++) row[c] *= scale;
    });

    [EntryPoint]
    public void RunningSums(float[] to, float[] a, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        float sum = 0;
        for (int c = 0; c < columns; c++) to[r * columns + c] = sum += a[r * columns + c];
    });

    [EntryPoint]
    public void Sparse(float[] y, int[] starts, int[] places, float[] x) => Parallel.For(0, y.Length, r =>
    {
        float sum = 0;
        for (int k = starts[r]; k < starts[r + 1]; k++) sum += x[places[k]];
        y[r] = sum;
    });

    [EntryPoint]
    public void Jagged(double[] sums, float[][] rows) => Parallel.For(0, rows.Length, r =>
    {
        double sum = 0;
        foreach (float value in rows[r]) sum += value;
        sums[r] = sum;
    });

    // Their sizes differ so much that any other order of additions shows.
    static float[] Floats(int length, int seed) => Array.ConvertAll(Numbers(length, seed), n => n / (float)(1 << (n & 15)));

    protected override void Compare()
    {
        foreach ((int rows, int columns) in Shapes)
        {
            int size = rows * columns;
            Same($"{rows} by {columns}", kernels =>
            {
                float[] y = Floats(rows, 1), a = Floats(size, 2), running = new float[size], inPlace = Floats(size, 3);
                int[] places = new int[rows], totals = new int[rows];
                kernels.Products(y, a, Floats(columns, 4), rows, columns);
                kernels.Extremes(places, totals, Numbers(size), rows, columns);
                kernels.RunningSums(running, a, rows, columns);
                kernels.RunningSums(inPlace, inPlace, rows, columns);
                kernels.Normalise(a, rows, columns);
                return [y, places, totals, running, inPlace, a];
            });
            Same($"ragged rows of {rows} by {columns}", kernels =>
            {
                int[] starts = Filled(rows + 1, r => r * r * size / (rows * rows));
                float[] y = new float[rows];
                double[] sums = new double[rows];
                kernels.Sparse(y, starts, Filled(size, k => k * 7 % columns), Floats(columns, 5));
                kernels.Jagged(sums, Filled(rows, r => Floats(r * columns / rows * 2, r)));
                return [y, sums];
            });
        }
        Throws<IndexOutOfRangeException>("a wrong place in the middle", kernels =>
            kernels.Sparse(new float[2], new[] { 0, 100, 400 }, Filled(400, k => k == 277 ? 9 : 1), new float[9]));
        Throws<IndexOutOfRangeException>("a row past the end", kernels =>
            kernels.Sparse(new float[2], new[] { 0, 100, 401 }, new int[400], new float[9]));
        Throws<NullReferenceException>("a missing row", kernels =>
            kernels.Jagged(new double[2], new[] { new float[100], null! }));
    }
}
