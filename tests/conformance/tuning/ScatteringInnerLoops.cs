#nullable enable
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Inner loops whose iterations sometimes meet in memory. Lanes that share one must still keep their order.
public class ScatteringInnerLoops : Twin
{
    [EntryPoint]
    public void Hashes(int[] bins, int[] keys, int rows, int columns, int width) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++)
        {
            int bin = r * width + keys[r * columns + c];
            bins[bin] = bins[bin] * 31 + c;
        }
    });

    [EntryPoint]
    public void AddPivot(int[] a, int rows, int columns, int pivot) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++) a[r * columns + c] += a[r * columns + pivot] + 1;
    });

    [EntryPoint]
    public void Narrow(int[] a, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns - 2; c++) a[r * columns + c] = a[r * columns + c + 1] * 3 + a[r * columns + c + 2];
        for (int c = columns - 1; c > 0; c--) a[r * columns + c] += a[r * columns + c - 1];
    });

    [EntryPoint]
    public void SumThrough(int[] sums, int[] keys, int[] table, int columns) => Parallel.For(0, sums.Length, r =>
    {
        for (int c = 0; c < columns; c++) sums[r] += table[keys[r * columns + c]];
    });

    [EntryPoint]
    public void SpreadFirst(int[] a, int[] keys, int rows, int columns, int width) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++) a[r * width + keys[r * columns + c]] = a[r * width] + 1;
    });

    [EntryPoint]
    public void Visit(int[] starts, int[] targets, int[] finders, int[] found, int[] count) =>
        Parallel.For(0, starts.Length - 1, v =>
        {
            for (int e = starts[v]; e < starts[v + 1]; e++)
            {
                int target = targets[e];
                if (finders[target] < 0 && Interlocked.CompareExchange(ref finders[target], e, -1) == -1)
                    found[Interlocked.Increment(ref count[0]) - 1] = target;
            }
        });

    [EntryPoint]
    public void Peaks(int[] a, int[] places, int[] count, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++)
            if (a[r * columns + c] % 3 == 0 || c == 7) places[Interlocked.Increment(ref count[0]) - 1] = r * columns + c;
    });

    static int[] Keys(int length, int width) => Array.ConvertAll(Numbers(length), n => (n & int.MaxValue) % width);

    protected override void Compare()
    {
        foreach ((int rows, int columns, int width) in new[] { (1, 16, 1), (3, 100, 7), (5, 1025, 300), (40, 333, 5000) })
        {
            int size = rows * columns;
            Same($"{rows} by {columns} into {width}", kernels =>
            {
                int[] keys = Keys(size, width), bins = new int[rows * width], spread = Numbers(rows * width);
                kernels.Hashes(bins, keys, rows, columns, width);
                kernels.SpreadFirst(spread, keys, rows, columns, width);
                int[] a = Numbers(size);
                foreach (int pivot in new[] { 0, 5, columns / 2, columns - 1 }) kernels.AddPivot(a, rows, columns, pivot);
                kernels.Narrow(a, rows, columns);
                return [bins, spread, a];
            });
            Same($"a sum of {size} up to its fault", kernels =>
            {
                int[] sums = [5], keys = Keys(size, width);
                keys[size * 2 / 3] = width;
                try
                {
                    kernels.SumThrough(sums, keys, Numbers(width), size);
                }
                catch (Exception error) when (error is AggregateException or IndexOutOfRangeException)
                {
                    sums[0]++;
                }
                return [sums];
            });
            Same($"one vertex with {size} edges to {width}", kernels =>
            {
                int[] finders = Filled(width, _ => -1), found = new int[width], count = [0];
                kernels.Visit(new[] { 0, size }, Keys(size, width), finders, found, count);
                return [finders, found, count];
            });
            Same($"tickets of {rows} by {columns}", kernels =>
            {
                int[] places = new int[size], count = [0];
                kernels.Peaks(Numbers(size), places, count, rows, columns);
                // The sort is stable, so it shows the order within each row.
                return [places[..count[0]].OrderBy(place => place / columns).ToArray()];
            });
        }
        Throws<IndexOutOfRangeException>("a key past the end", kernels =>
            kernels.Hashes(new int[50], Filled(100, c => c == 70 ? 50 : c / 2), 1, 100, 50));
        Throws<IndexOutOfRangeException>("more tickets than places", kernels =>
            kernels.Peaks(new int[4000], new int[1001], new int[1], 4, 1000));
    }
}
