#nullable enable
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Inner loops whose iterations get threads of their own, and their near misses, which must keep their order.
public class CollapsedLoops : Twin
{
    static readonly (int Rows, int Columns)[] Shapes = [(0, 5), (5, 0), (1, 1), (3, 70), (70, 3), (33, 65), (130, 257)];

    [EntryPoint]
    public void Transpose(int[] to, int[] from, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++) to[c * rows + r] = from[r * columns + c];
    });

    [EntryPoint]
    public void ScaleRows(int[] to, int[] from, int[] marks, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        Span<int> row = to.AsSpan(r * columns, columns);
        int scale = r * 3 + 1;
        for (int c = 0; c < row.Length; c++) row[c] = from[r * columns + c] * scale;
        marks[r] = scale;
    });

    [EntryPoint]
    public void Blur(int[,] to, int[,] from)
    {
        int rows = from.GetLength(0), columns = from.GetLength(1);
        Parallel.For(0, columns, c =>
        {
            for (int r = 0; r < rows; r++)
                to[r, c] = from[Math.Max(r - 1, 0), c] + from[r, Math.Min(c + 1, columns - 1)];
        });
    }

    [EntryPoint]
    public void Triangle(int[] to, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        for (int c = r; c < columns; c++) to[r * columns + c] += r - c;
    });

    [EntryPoint]
    public void Volume(int[] to, int layers, int rows, int columns) => Parallel.For(0, layers, l =>
        Parallel.For(0, rows, r =>
        {
            for (int c = 0; c < columns; c++) to[(l * rows + r) * columns + c] = l * 10_000 + r * 100 - c;
        }));

    [EntryPoint]
    public void OneAfterAnother(int[] first, int[] second, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++) first[r * columns + c] += r;
        for (int c = 0; c < columns; c++) second[r * columns + c] = first[r * columns + c] ^ c;
    });

    // With one array for both, each element needs the one before it.
    [EntryPoint]
    public void Shift(int[] to, int[] from, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        for (int c = 1; c < columns; c++) to[r * columns + c] = from[r * columns + c - 1] + 1;
    });

    // With a step of 0, the last column wins.
    [EntryPoint]
    public void Spread(int[] to, int rows, int columns, int step) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++) to[r * columns + c * step] = c;
    });

    protected override void Compare()
    {
        foreach ((int rows, int columns) in Shapes)
        {
            int size = rows * columns;
            Same($"{rows} by {columns}", kernels =>
            {
                int[] from = Numbers(size), turned = new int[size], scaled = new int[size], marks = new int[rows];
                int[] triangle = Numbers(size, 2), volume = new int[3 * size];
                kernels.Transpose(turned, from, rows, columns);
                kernels.ScaleRows(scaled, from, marks, rows, columns);
                kernels.Triangle(triangle, rows, columns);
                kernels.Volume(volume, 3, rows, columns);
                int[] second = new int[size];
                kernels.OneAfterAnother(from, second, rows, columns);
                return [turned, scaled, marks, triangle, volume, from, second];
            });
            Same($"blur of {rows} by {columns}", kernels =>
            {
                int[,] from = new int[rows, columns], to = new int[rows, columns];
                for (int i = 0; i < size; i++) from[i / columns, i % columns] = i * i;
                kernels.Blur(to, from);
                return [Filled(size, i => to[i / columns, i % columns])];
            });
            Same($"near misses of {rows} by {columns}", kernels =>
            {
                int[] apart = new int[size], inPlace = Numbers(size), spread = new int[size], piled = new int[size];
                kernels.Shift(apart, inPlace, rows, columns);
                kernels.Shift(inPlace, inPlace, rows, columns);
                kernels.Spread(spread, rows, columns, 1);
                kernels.Spread(piled, rows, columns, 0);
                return [apart, inPlace, spread, piled];
            });
        }
        Throws<IndexOutOfRangeException>("a short source", kernels => kernels.Transpose(new int[4000], new int[3999], 40, 100));
        Throws<ArgumentOutOfRangeException>("a short row", kernels =>
            kernels.ScaleRows(new int[3999], new int[4000], new int[40], 40, 100));
    }
}
