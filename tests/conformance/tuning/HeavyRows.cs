#nullable enable
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Rows whose lengths come from data, of which a few are long enough for a whole block.
public class HeavyRows : Twin
{
    const int Width = 30_011;

    [EntryPoint]
    public void Multiply(int[] starts, int[] columns, float[] values, float[] x, float[] y) => Parallel.For(0, y.Length, r =>
    {
        float sum = 0;
        for (int e = starts[r]; e < starts[r + 1]; e++) sum += values[e] * x[columns[e]];
        y[r] = sum;
    });

    [EntryPoint]
    public void Describe(int[] starts, int[] columns, long[] sums, int[] peaks) => Parallel.For(0, sums.Length, r =>
    {
        long sum = 0;
        int highest = -1, place = -1;
        for (int e = starts[r]; e < starts[r + 1]; e++)
        {
            sum += columns[e];
            if (columns[e] > highest) (highest, place) = (columns[e], e);
        }
        (sums[r], peaks[r]) = (sum, place);
    });

    [EntryPoint]
    public void Push(int[] starts, int[] columns, int[] totals) => Parallel.For(0, starts.Length - 1, r =>
    {
        for (int e = starts[r]; e < starts[r + 1]; e++) Interlocked.Add(ref totals[columns[e]], r + 1);
    });

    [EntryPoint]
    public void Visit(int[] starts, int[] columns, int[] finders, int[] found, int[] count) =>
        Parallel.For(0, starts.Length - 1, r =>
        {
            for (int e = starts[r]; e < starts[r + 1]; e++)
            {
                int column = columns[e];
                if (finders[column] < 0 && Interlocked.CompareExchange(ref finders[column], e, -1) == -1)
                    found[Interlocked.Increment(ref count[0]) - 1] = column;
            }
        });

    static int[] Starts(int rows, Func<int, int> length)
    {
        var starts = new int[rows + 1];
        for (int r = 0; r < rows; r++) starts[r + 1] = starts[r] + length(r);
        return starts;
    }

    static int[] Columns(int[] starts) => Filled(starts[^1], e => (int)((uint)(e * e + 7 * e) % Width));

    static float[] Fractions(int length) => Array.ConvertAll(Numbers(length), n => n / 1e5f);

    static void UpToFault(int[] count, Action calls)
    {
        try
        {
            calls();
        }
        catch (Exception error) when (error is AggregateException or IndexOutOfRangeException)
        {
            count[0] = ~count[0];
        }
    }

    protected override void Compare()
    {
        int[][] shapes =
        [
            Starts(2000, r => r is 3 or 4 or 1999 ? 20_001 + r : r % 40), Starts(100, r => 17_000 + r),
            Starts(700, r => r == 300 ? 50_000 : 0),
        ];
        foreach (int[] starts in shapes)
        {
            Same($"{starts[^1]} entries", kernels =>
            {
                int[] columns = Columns(starts), peaks = new int[starts.Length - 1], totals = new int[Width];
                var (y, sums) = (new float[peaks.Length], new long[peaks.Length]);
                kernels.Multiply(starts, columns, Fractions(columns.Length), Fractions(Width), y);
                kernels.Describe(starts, columns, sums, peaks);
                kernels.Push(starts, columns, totals);
                return [y, sums, peaks, totals];
            });
        }
        int[] one = [0, 40_000];
        foreach (int room in new[] { Width, 5000, 13 })
        {
            Same($"one row into {room} places", kernels =>
            {
                int[] finders = Filled(Width, _ => -1), found = new int[room], count = [0];
                UpToFault(count, () => kernels.Visit(one, Columns(one), finders, found, count));
                return [finders, found, count];
            });
        }
        Same("one row up to a bad column", kernels =>
        {
            int[] columns = Columns(one), totals = new int[Width];
            columns[31_000] = -1;
            UpToFault(totals, () => kernels.Push(one, columns, totals));
            return [totals];
        });
    }
}
