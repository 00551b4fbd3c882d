#nullable enable
using System;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Jagged arrays and spans of rows. They may be taken as matrices only while their rows are even and apart.
public class JaggedNests : Twin
{
    [EntryPoint]
    public void Product(int[][] c, int[][] a, int[][] b, int[] bias, int columns) => Parallel.For(0, c.Length, i =>
    {
        for (int j = 0; j < columns; j++)
        {
            int sum = bias[j];
            for (int k = 0; k < b.Length; k++) sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    });

    [EntryPoint]
    public void Mirrored(int[][] c, int[][] a, int[] count)
    {
        count[0]++;
        Parallel.For(0, c.Length, i =>
        {
            for (int j = i; j < c.Length; j++)
            {
                int sum = 0;
                foreach (int[] row in a) sum += row[i] * row[j];
                c[i][j] = c[j][i] = sum;
            }
        });
    }

    [EntryPoint]
    public void Channels(int[][] to, int[][] from) => Parallel.For(0, to.Length, c => Differences(to[c], from[c]));

    [EntryPoint]
    public void ShortestPaths(int[] distances, int n)
    {
        for (int k = 0; k < n; k++)
        {
            Parallel.For(0, n, i =>
            {
                Span<int> row = distances.AsSpan(i * n, n), onward = distances.AsSpan(k * n, n);
                int toMiddle = row[k];
                for (int j = 0; j < row.Length; j++)
                    if (toMiddle + onward[j] < row[j]) row[j] = toMiddle + onward[j];
            });
        }
    }

    [EntryPoint]
    public void AddShifted(int[] a, int rows, int columns, int count, int shift) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < count; c++) a[r * columns + c + shift] += a[r * columns + c];
    });

    static void Differences(Span<int> to, ReadOnlySpan<int> from)
    {
        for (int i = 1; i < to.Length; i++) to[i] = from[i] - from[i - 1];
    }

    static int[][] Rows(int count, Func<int, int> length, int seed) => Filled(count, r => Numbers(length(r), seed + r * 1000));

    static int[] Flat(int[][] rows) => rows.SelectMany(row => row ?? []).ToArray();

    void CompareProducts(string what, int n, Action<int[][], int[][], int[][]> change) => Same(what, kernels =>
    {
        int[][] c = Rows(n, _ => n, 1), a = Rows(n, _ => n, 2), b = Rows(n, _ => n, 3), mirrored = Rows(n, _ => n, 4);
        change(c, a, b);
        kernels.Product(c, a, b, Numbers(n), n);
        kernels.Mirrored(mirrored, a, new int[1]);
        return [Flat(c), Flat(a), Flat(mirrored)];
    });

    protected override void Compare()
    {
        foreach (int n in new[] { 9, 370 })
        {
            CompareProducts($"even rows of {n}", n, (c, a, b) => { });
            CompareProducts($"a long row among {n}", n, (c, a, b) => b[n / 2] = Numbers(n + 5));
            CompareProducts($"a result in its operand, of {n}", n, (c, a, b) => c[n - 2] = a[n - 2]);
        }
        Same("few long rows", kernels =>
        {
            int[][] to = Rows(5, r => 9000 * r, 1), from = Rows(5, r => 9000 * r + 2, 2);
            (to[0], from[3]) = (null!, to[3]);
            kernels.Channels(to, from);
            return [Flat(to)];
        });
        Same("rows that may be one", kernels =>
        {
            const int n = 70;
            int[] distances = Filled(n * n, i => i % (n + 1) == 0 ? 0 : i * 37 % 101 + 1), a = Numbers(4 * 3000);
            kernels.ShortestPaths(distances, n);
            foreach (int shift in new[] { 0, 1, 40, 1500 }) kernels.AddShifted(a, 4, 3000, 1500, shift);
            return [distances, a];
        });
        Throws<IndexOutOfRangeException>("a short row", kernels =>
            kernels.Product(Rows(50, _ => 50, 1), Rows(50, _ => 50, 2), Rows(50, r => r == 31 ? 49 : 50, 3), new int[50], 50));
        Throws<IndexOutOfRangeException>("a short channel", kernels =>
            kernels.Channels(Rows(2, _ => 5000, 1), Rows(2, r => 5000 - r, 2)));
    }
}
