#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Sums and histograms whose atomic operations are gathered, and their neighbours for which that would be wrong.
public class GatheredAtomics : Twin
{
    long field;

    [EntryPoint]
    public void Totals(int[] totals, long[] wide, int[] values) => Parallel.For(0, values.Length, i =>
    {
        int value = values[i];
        Interlocked.Add(ref totals[0], value);
        if (value > 0) Interlocked.Increment(ref totals[1]);
        Interlocked.Add(ref wide[0], value);
        Interlocked.Add(ref field, -3L * value);
    });

    [EntryPoint]
    public void Masks(uint[] all, ulong[] any, int[] values) => Parallel.For(0, values.Length, i =>
    {
        int value = values[i];
        Interlocked.And(ref all[0], (uint)value | 0xF0F0);
        Interlocked.Or(ref any[0], 1UL << (value & 47));
    });

    [EntryPoint]
    public void Captured(int[] result, int[] values)
    {
        int sum = 5;
        Parallel.For(0, values.Length, i => Interlocked.Add(ref sum, values[i]));
        result[0] = sum;
    }

    [EntryPoint]
    public void Staged(int[] bins, int[] values)
    {
        Parallel.For(0, bins.Length, i => bins[i] = i);
        Parallel.For(0, values.Length, i => Interlocked.Increment(ref bins[(values[i] & 0xFFFF) % bins.Length]));
        Parallel.For(0, bins.Length, i => bins[i] *= 2);
    }

    // With no match there is no place for the count.
    [EntryPoint]
    public void Matches(int[] count, int[] values, int wanted) => Parallel.For(0, values.Length, i =>
    {
        if (values[i] == wanted) Interlocked.Increment(ref count[0]);
    });

    [EntryPoint]
    public void Histogram(int[] bins, byte[] values) =>
        Parallel.For(0, values.Length, i => Interlocked.Increment(ref bins[values[i]]));

    [EntryPoint]
    public void Histograms(int[] low, int[] high, long[] weights, int[] values) => Parallel.For(0, values.Length, i =>
    {
        int value = values[i] & int.MaxValue;
        Interlocked.Increment(ref low[value % low.Length]);
        Interlocked.Decrement(ref high[value / 7 % high.Length]);
        Interlocked.Add(ref weights[value % weights.Length], value);
    });

    [EntryPoint]
    public void Picture(int[] bins, int[] count, int width, int height) => Parallel2D.For(0, height, 0, width, (x, y) =>
    {
        Interlocked.Increment(ref bins[(x + 2 * y) & 15]);
        Interlocked.Increment(ref count[0]);
    });

    // An iteration sees its own addition, here through another name.
    [EntryPoint]
    public void LooksBack(int[] count, int[] other, bool[] isPositive) => Parallel.For(0, isPositive.Length, i =>
    {
        Interlocked.Increment(ref count[0]);
        isPositive[i] = other[0] > 0;
    });

    [EntryPoint]
    public void Tickets(int[] next, int[] taken) => Parallel.For(0, taken.Length, i => taken[Interlocked.Increment(ref next[0]) - 1]++);

    protected override void Compare()
    {
        foreach (int length in Lengths)
        {
            int[] values = Numbers(length);
            Same($"totals {length}", kernels =>
            {
                field = 9;
                int[] totals = [1, 2], captured = [0], next = [0], taken = new int[length];
                (long[] wide, uint[] all, ulong[] any) = ([3], [~1u], [1UL << 60]);
                kernels.Totals(totals, wide, values);
                kernels.Masks(all, any, values);
                kernels.Captured(captured, values);
                kernels.Matches(Array.Empty<int>(), values, 1);
                kernels.Tickets(next, taken);
                return [totals, wide, new[] { field }, all, any, captured, next, taken];
            });
            Same($"looking back {length}", kernels =>
            {
                int[] count = [0];
                bool[] same = new bool[length], other = new bool[length];
                kernels.LooksBack(count, count, same);
                kernels.LooksBack(count, new int[1], other);
                return [count, same, other];
            });
            CompareHistograms(length, values);
        }
        Throws<IndexOutOfRangeException>("a match", kernels => kernels.Matches(Array.Empty<int>(), Filled(999, i => i), 998));
        Throws<IndexOutOfRangeException>("a bin too few", kernels => kernels.Histogram(new int[255], Filled(9999, i => (byte)(i / 39))));
    }

    // Around what shared memory holds: 8192 ints for one histogram, and 1024 longs for each of three.
    void CompareHistograms(int length, int[] values)
    {
        foreach (int count in new[] { 1, 26, 1024, 1025, 9000 })
        {
            Same($"{count} bins, {length} values", kernels =>
            {
                int[] bins = Numbers(count), low = new int[count], high = new int[33], picture = new int[16], cells = [0];
                long[] weights = new long[count];
                kernels.Histogram(bins, Filled(length, i => (byte)((uint)values[i] % Math.Min(count, 256))));
                kernels.Histograms(low, count == 26 ? low : high, weights, values);
                kernels.Picture(picture, cells, length % 300, count % 50);
                int[] staged = new int[count];
                kernels.Staged(staged, values);
                return [staged, bins, low, high, weights, picture, cells];
            });
        }
    }
}
