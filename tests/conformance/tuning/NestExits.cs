#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Inner loops with unusual ways round and out. Where one throws, what it has stored must be what .NET leaves.
public class NestExits : Twin
{
    const int Columns = 300, Bad = 70;

    [EntryPoint]
    public void TwoBackEdges(int[] results, int[] a, int columns) => Parallel.For(0, results.Length, r =>
    {
        int level = 0, sum = 0, c = 0;
        while (c < columns)
        {
            int value = a[r * columns + c++] & 63;
            sum += value;
            level += value;
            if (level > 100) level = level * 3 >> 2;
        }
        results[r] = sum + level;
    });

    [EntryPoint]
    public void UpToTheLargest(int[] results, int rows, int columns, int last) => Parallel.For(0, rows, r =>
    {
        for (int c = 0; c < columns; c++)
        {
            int hash = 0;
            for (int k = 0; k <= last; k++)
            {
                hash = hash * 3 + k + c;
                if (k >= 100) break;
                hash ^= 5;
            }
            results[r * columns + c] = hash;
        }
    });

    [EntryPoint]
    public void Switches(int[] results, int[] totals, int[] codes, int columns) => Parallel.For(0, totals.Length, r =>
    {
        for (int c = 0; c < columns; c++) results[r * columns + c] = Decode(codes[c], c);
        for (int c = 0; c < columns; c++) totals[r] += Decode(codes[columns + c], c);
    });

    [EntryPoint]
    public void WalkByReference(int[][] results, int[][] a, int n) => Parallel.For(0, n, i =>
    {
        ref int place = ref results[i][0];
        for (int j = 0; j < n; j++)
        {
            int sum = 0;
            for (int k = 0; k < n; k++) sum += a[i][k] * (j + k);
            place = sum;
            place = ref Unsafe.Add(ref place, 1);
        }
    });

    [EntryPoint]
    public void Queue(int[] queue, int[] count, int[] targets, int[] marks, int[] weights, int rows) =>
        Parallel.For(0, rows, r =>
        {
            for (int c = 0; c < Columns; c++)
            {
                int target = targets[r * Columns + c];
                if (Interlocked.CompareExchange(ref marks[target], 1, 0) == 0 && weights[target] > 0)
                    queue[Interlocked.Increment(ref count[0]) - 1] = target;
            }
        });

    [EntryPoint]
    public void WholeRanges(int[] lengths, int[][] rows) =>
        Parallel.For(0, rows.Length, r => lengths[r] = rows[r].AsSpan(..).Length);

    static int Decode(int code, int value) => code switch
    {
        0 => value,
        1 => -value,
        2 => value * 2,
        3 => value + 7,
        _ => throw new ArgumentException(),
    };

    static void MustThrow(Action call)
    {
        bool hasThrown = false;
        try
        {
            call();
        }
        catch (Exception error) when (error is AggregateException or ArgumentException or IndexOutOfRangeException)
        {
            hasThrown = true;
        }
        Expect.True(hasThrown, "want an exception");
    }

    protected override void Compare()
    {
        Same("loops that end", kernels =>
        {
            int[] sums = new int[9], hashes = new int[9 * Columns];
            kernels.TwoBackEdges(sums, Numbers(9 * Columns), Columns);
            kernels.UpToTheLargest(hashes, 9, Columns, int.MaxValue);
            int[][] rows = Filled(40, r => Numbers(40, r));
            kernels.WalkByReference(rows, rows, 40);
            return [sums, hashes, .. rows];
        });
        foreach (int place in new[] { Bad, Columns + Bad })
        {
            Same($"a wrong code at {place}", kernels =>
            {
                int[] results = new int[Columns], totals = [0];
                MustThrow(() => kernels.Switches(results, totals, Filled(2 * Columns, c => c == place ? 9 : c % 4), Columns));
                return [results, totals];
            });
        }
        foreach ((int places, int weights) in new[] { (Bad, Columns), (Columns, Bad) })
        {
            Same($"a queue of {places} and {weights} weights", kernels =>
            {
                var queue = new int[places];
                MustThrow(() =>
                    kernels.Queue(queue, new int[1], Filled(Columns, c => c), new int[Columns], Filled(weights, _ => 1), 1));
                return [queue];
            });
        }
        Throws<ArgumentNullException>("a range of no row", kernels => kernels.WholeRanges(new int[2], new[] { new int[3], null! }));
    }
}
