#nullable enable
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Lanes that each walk along a row load ahead and store late. Rows end inside a window, and some lanes are idle.
public class RowWindows : Twin
{
    static readonly (int Rows, int Columns)[] Shapes =
        [(1, 1), (3, 2), (50, 3), (47, 16), (130, 17), (67, 31), (99, 70)];

    [EntryPoint]
    public void SomeRows(double[] to, long[] from, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        if (r % 3 == 0) return;
        double sum = 0;
        for (int c = 1; c < columns; c++) to[r * columns + c] = sum = sum / 3 + from[r * columns + c - 1];
    });

    [EntryPoint]
    public void Greatest(int[] places, float[,] a) => Parallel.For(0, a.GetLength(0), r =>
    {
        float most = float.MinValue;
        int place = -1;
        for (int c = 0; c < a.GetLength(1); c++)
        {
            if (a[r, c] > most) (most, place) = (a[r, c], c);
        }
        places[r] = place;
    });

    [EntryPoint]
    public void ReadsWhatItStored(int[] a, int[] sums, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        int sum = 0;
        for (int c = 0; c < columns; c++)
        {
            int before = a[r * columns + c];
            if (before % 2 == 0) a[r * columns + c] = sum;
            if (before % 3 == 0) sum += a[r * columns + c];
        }
        sums[r] = sum;
    });

    [EntryPoint]
    public void Recurrence(int[] to, int[] from, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        int sum = 0;
        for (int c = 1; c < columns; c++) to[r * columns + c] = sum += from[r * columns + c - 1];
    });

    [EntryPoint]
    public void Wraps(int[] sums, int[] a, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++) sums[r] = 3 * sums[r] + a[r * columns + (c + 1) % columns];
    });

    // Each run of the inner loop finds the window as an earlier one left it, for other lanes or fewer steps.
    [EntryPoint]
    public void Again(int[] sums, int[] a, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        int sum = 0;
        for (int run = 0; run < 9; run++)
        {
            if ((r + run) % 4 == 0 && run < 5) continue;
            for (int c = 0; c < Math.Min(columns, 3 + run / 3 * 7); c++) sum = 3 * sum + a[r * columns + c];
        }
        sums[r] = sum;
    });

    [EntryPoint]
    public void Jagged(float[] sums, float[][] rows, int columns) => Parallel.For(0, rows.Length, r =>
    {
        float[] row = rows[r];
        float sum = 0;
        for (int c = 0; c < columns; c++) sum += row[c];
        sums[r] = sum;
    });

    protected override void Compare()
    {
        foreach ((int rows, int columns) in Shapes)
        {
            int size = rows * columns;
            Same($"{rows} by {columns}", kernels =>
            {
                double[] some = Filled(size, i => -1.0);
                int[] places = new int[rows], sums = new int[rows], changed = Numbers(size, 2);
                int[] again = new int[rows], apart = new int[size], inPlace = Numbers(size, 3);
                float[] totals = new float[rows];
                float[,] grid = new float[rows, columns];
                float[] few = Array.ConvertAll(Numbers(size), n => (float)(n & 31));
                Buffer.BlockCopy(few, 0, grid, 0, size * sizeof(float));
                kernels.SomeRows(some, Array.ConvertAll(Numbers(size), n => (long)n << 20), rows, columns);
                kernels.Greatest(places, grid);
                kernels.ReadsWhatItStored(changed, sums, rows, columns);
                kernels.Wraps(sums, Numbers(size), rows, columns);
                kernels.Again(again, Numbers(size), rows, columns);
                kernels.Recurrence(apart, Numbers(size), rows, columns);
                kernels.Recurrence(inPlace, inPlace, rows, columns);
                kernels.Jagged(totals, Filled(rows, r => Filled(columns + r % 2, c => 1f / (r + c + 1))), columns);
                return [some, places, sums, changed, again, apart, inPlace, totals];
            });
        }
        Throws<IndexOutOfRangeException>("a short row in the middle", kernels =>
            kernels.Jagged(new float[99], Filled(99, r => new float[r == 41 ? 20 : 40]), 40));
    }
}
