#nullable enable
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;
using static Hybridizer.Runtime.CUDAImports.CUDAIntrinsics;

// Floating-point sums, minima and maxima that are gathered. The terms are such that no order of them rounds.
public class GatheredNumbers : Twin
{
    public struct Cell
    {
        public int Count;
        public float Sum;
        public double Most;
    }

    [EntryPoint]
    public void Totals(float[] floats, double[] doubles, long[] longs, uint[] uints, float[] values) =>
        Parallel.For(0, values.Length, i =>
        {
            float value = values[i];
            AtomicAdd(ref floats[0], value);
            AtomicMin(ref floats[1], value);
            AtomicMax(ref doubles[0], value);
            AtomicAdd(ref doubles[1], value);
            AtomicMin(ref longs[0], (long)i - 9 << 33);
            AtomicMax(ref uints[0], (uint)i << 15);
        });

    [EntryPoint]
    public void Clusters(float[] sums, int[] members, int[] keys, float[] values, int width) =>
        Parallel.For(0, keys.Length, i =>
        {
            int key = keys[i];
            for (int j = 0; j < width; j++) AtomicAdd(ref sums[key * width + j], values[i] * j);
            Interlocked.Increment(ref members[key]);
        });

    [EntryPoint]
    public void Cells(Cell[] cells, int[] keys, float[] values) => Parallel.For(0, keys.Length, i =>
    {
        ref Cell cell = ref cells[keys[i]];
        Interlocked.Increment(ref cell.Count);
        AtomicAdd(ref cell.Sum, values[i]);
        AtomicMax(ref cell.Most, values[i]);
    });

    [EntryPoint]
    public void Merged(float[] sums, int[] members, int[] keys, float[] values) => Parallel.For(0, keys.Length,
        () => (Sums: new float[sums.Length], Members: new int[members.Length]),
        (i, _, own) =>
        {
            own.Sums[keys[i] % sums.Length] += values[i];
            own.Members[keys[i] % members.Length]++;
            return own;
        },
        own =>
        {
            for (int j = 0; j < sums.Length; j++) AtomicAdd(ref sums[j], own.Sums[j]);
            for (int j = 0; j < members.Length; j++) Interlocked.Add(ref members[j], own.Members[j]);
        });

    // One iteration makes each sum, so its order is fixed.
    [EntryPoint]
    public void Rows(float[] sums, int width) => Parallel.For(0, sums.Length / 2, row =>
    {
        for (int j = 1; j < width; j++) AtomicAdd(ref sums[2 * row], 1f / j);
    });

    [EntryPoint]
    public void Alone(float[] sum, int count) =>
        Parallel.For(1, count, new ParallelOptions { MaxDegreeOfParallelism = 1 }, i => AtomicAdd(ref sum[0], 1f / i));

    [EntryPoint]
    public void LooksBack(float[] sum, float[] other, bool[] isPositive) => Parallel.For(0, isPositive.Length, i =>
    {
        AtomicAdd(ref sum[0], 1);
        isPositive[i] = other[0] > 0;
    });

    [EntryPoint]
    public void Marked(double[] total, float[] bins, bool[] started, int[] keys) => Parallel.For(0, keys.Length, i =>
    {
        started[i] = true;
        AtomicAdd(ref total[0], 0.5);
        AtomicAdd(ref bins[keys[i]], 0.25f);
    });

    protected override void Compare()
    {
        foreach (int length in Lengths)
        {
            float[] values = [.. Numbers(length).Select(number => number % 9 / 2f)];
            float[] tiny = [.. values.Select(value => value * 2 * float.Epsilon)];
            float[] withNaN = Filled(length, i => i == length / 2 ? float.NaN : i);
            foreach (float[] terms in new[] { values, tiny, withNaN, new float[length], Filled(length, _ => -0f) })
            {
                Same($"totals {length}", kernels =>
                {
                    (float[] floats, double[] doubles, long[] longs, uint[] uints) = ([-0f, 0], [-0.0, -0.0], [5], [5]);
                    kernels.Totals(floats, doubles, longs, uints, terms);
                    return [floats, doubles, longs, uints];
                });
            }
            // Around what the shared memory of a block, and of a multiprocessor, can hold.
            foreach (int count in new[] { 1, 17, 2047, 2049, 14_000, 40_000, 300_000 })
                CompareBins(count, count == 17 ? tiny : values);
            Same($"in order {length}", kernels =>
            {
                float[] sums = Filled(length, i => i / 3f), sum = [0], alone = [1000];
                bool[] isPositive = new bool[length];
                kernels.Rows(sums, 30);
                kernels.Alone(alone, length % 2000);
                kernels.LooksBack(sum, sum, isPositive);
                return [sums, sum, alone, isPositive];
            });
        }
        CompareFaults(9999, i => i == 5000 ? 7 : i % 7);
        CompareFaults(9999, i => i % 8);
    }

    void CompareBins(int count, float[] values) => Same($"{count} bins, {values.Length} values", kernels =>
    {
        int[] keys = [.. Numbers(values.Length, 2).Select(number => (number & int.MaxValue) % count)], members = new int[count];
        float[] sums = new float[3 * count];
        var cells = new Cell[count];
        kernels.Clusters(sums, members, keys, values, 3);
        kernels.Cells(cells, keys, values);
        if (count < 3000) kernels.Merged(sums, members, keys, values);
        return [sums, members, cells];
    });

    // Each iteration that has started has added to the total, and to its bin if there is one.
    void CompareFaults(int length, Func<int, int> key)
    {
        int[] keys = Filled(length, key);
        Throws<IndexOutOfRangeException>("a key too large", kernels =>
        {
            (double[] total, float[] bins, bool[] started) = ([0], new float[7], new bool[length]);
            try
            {
                kernels.Marked(total, bins, started, keys);
            }
            finally
            {
                int[] used = [.. keys.Where((_, i) => started[i])];
                Expect.Same(used.Length / 2.0, total[0], "total");
                Expect.Same(Filled(7, bin => used.Count(other => other == bin) / 4f), bins, "bins");
            }
        });
    }
}
