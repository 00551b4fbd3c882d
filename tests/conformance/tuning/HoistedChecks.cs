#nullable enable
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A check that has moved ahead of its loop passes and fails where .NET's does: one element either side of the limit.
public class HoistedChecks : Twin
{
    public class Shape
    {
        public int[] Values = [];
        public int Scale;
    }

    public sealed class Scaled : Shape
    {
        public int[] More = [];
    }

    [EntryPoint]
    public void Affine(int[] result, int[] values, int factor, int offset) =>
        Parallel.For(0, result.Length, i => result[i] = values[i * factor + offset]);

    [EntryPoint]
    public void Stencil(int[] next, int[] heat, int width, int height) => Parallel2D.For(1, height - 1, 1, width - 1, (x, y) =>
        next[y * width + x] = heat[y * width + x - 1] + heat[(y - 1) * width + x] + heat[(y + 1) * width + x + 1]);

    [EntryPoint]
    public void Edges(int[] result, int[] values, int count) => Parallel.For(0, count, i =>
    {
        int sum = values[Math.Max(i - 2, 0)] + values[Math.Min(i + 2, count - 1)] + values[(i + 1) % count];
        if (i == 0 || i == count - 1) return;
        result[i] = sum + values[i - 1] + values[i + 1];
    });

    [EntryPoint]
    public void Rows(int[] sums, int[,] table, int width, int step) => Parallel.For(0, sums.Length, row =>
    {
        for (int column = 0; column < width; column += step) sums[row] += table[row, column];
        for (int column = width - 1; column >= 0; column--) sums[row] ^= table[row, column];
    });

    [EntryPoint]
    public void Divides(int[] result, int from) => Parallel.For(from, result.Length + from, i => result[i - from] = 1000 / i);

    [EntryPoint]
    public void Sparse(float[] product, int[] starts, int[] columns, float[] vector) => Parallel.For(0, product.Length, row =>
    {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += vector[columns[k]] / (k + 1);
        product[row] = sum;
    });

    [EntryPoint]
    public void SparseSpans(float[] product, int[] starts, int[] columns, FloatResidentArray vector) =>
        Parallel.For(0, product.Length, row =>
        {
            Span<int> own = columns.AsSpan(starts[row]..starts[row + 1]);
            float sum = 0;
            for (int k = 0; k < own.Length; k++) sum += vector[own[k]];
            product[row] = sum;
        });

    [EntryPoint]
    public void Tiles(int[] sums, int[] values, int count, int tile) => Parallel.For(0, sums.Length, i =>
    {
        for (int start = 0; start < count; start += tile) sums[i] += values[start + i];
    });

    [EntryPoint]
    public void Optional(int[] result, Shape shape, Shape? extra) => Parallel.For(0, result.Length, i =>
    {
        result[i] = shape.Values[i] * shape.Scale;
        if (extra != null) result[i] += extra.Values[i];
        if (shape is Scaled scaled) result[i] += scaled.More[i];
    });

    [EntryPoint]
    public void Spans(int[] sums, int[] values, int width) => Parallel.For(0, sums.Length, row =>
    {
        foreach (int value in values.AsSpan(row * width, width)) sums[row] += value;
    });

    [EntryPoint]
    public void Long(int[] result, long from, long offset) =>
        Parallel.For(from, from + result.Length, i => result[i + offset] = (int)i);

    protected override void Compare()
    {
        CompareAffine();
        CompareNeighbours();
        CompareInnerLoops();
        CompareObjects();
    }

    void CompareAffine()
    {
        // In the last two, the index wraps around and is valid all the same.
        (int Length, int Factor, int Offset)[] valid =
            [(100, 3, 2), (100, -3, 299), (100, 0, 299), (0, 5, -7), (1, int.MaxValue, 0), (1, int.MinValue, 5)];
        foreach ((int length, int factor, int offset) in valid)
            Same($"{factor} * i + {offset}", kernels => Call(new int[length], result => kernels.Affine(result, Numbers(300), factor, offset)));
        foreach ((int factor, int offset) in new[] { (3, 3), (3, -1), (-3, 296), (-3, 300), (int.MaxValue, 0), (1 << 30, 1), (1, int.MaxValue) })
            Throws<IndexOutOfRangeException>($"{factor} * i + {offset}", kernels => kernels.Affine(new int[100], Numbers(300), factor, offset));
        Throws<NullReferenceException>("null", kernels => kernels.Affine(new int[9], (int[]?)null, 1, 0));
        Same("null, never reached", kernels => Call([], result => kernels.Affine(result, (int[]?)null, 1, 0)));
        foreach (int from in new[] { 1, -50, int.MaxValue - 50 })
            Same($"divisors from {from}", kernels => Call(new int[50], result => kernels.Divides(result, from)));
        Throws<DivideByZeroException>("divisor 0", kernels => kernels.Divides(new int[50], -49));
        foreach (long from in new[] { 0, 1L << 32, long.MaxValue - 50 })
            Same($"from {from}", kernels => Call(new int[50], result => kernels.Long(result, from, -from)));
        foreach (long offset in new[] { 1, -1, 1L << 32, long.MinValue })
            Throws<Exception>($"long offset {offset}", kernels => kernels.Long(new int[50], 0L, offset));
    }

    void CompareNeighbours()
    {
        foreach ((int width, int height) in new[] { (2, 9), (3, 3), (3, 700), (700, 3), (67, 38) })
        {
            int cells = width * height;
            Same($"{width} x {height}", kernels => Call(new int[cells], next => kernels.Stencil(next, Numbers(cells), width, height)));
            if (width > 2)
                Throws<IndexOutOfRangeException>($"{width} x {height}", kernels => kernels.Stencil(new int[cells], Numbers(cells - 1), width, height));
        }
        foreach (int length in Lengths)
            Same($"edges {length}", kernels => Call(new int[length], result => kernels.Edges(result, Numbers(length), length)));
        Throws<IndexOutOfRangeException>("edges", kernels => kernels.Edges(new int[40], Numbers(39), 40));
    }

    void CompareInnerLoops()
    {
        var table = new int[40, 21];
        Buffer.BlockCopy(Numbers(table.Length), 0, table, 0, 4 * table.Length);
        foreach (int step in new[] { 1, 2, 20, 21, int.MaxValue })
            Same($"step {step}", kernels => Call(new int[40], sums => kernels.Rows(sums, table, 21, step)));
        Throws<IndexOutOfRangeException>("a column more", kernels => kernels.Rows(new int[40], table, 22, 1));
        Throws<IndexOutOfRangeException>("a row more", kernels => kernels.Rows(new int[41], table, 21, 1));
        Throws<IndexOutOfRangeException>("backwards", kernels => kernels.Rows(new int[40], table, 21, -1));
        foreach (int count in new[] { 0, 49, 64 })
            Same($"tiles up to {count}", kernels => Call(new int[16], sums => kernels.Tiles(sums, Numbers(64), count, 16)));
        Throws<IndexOutOfRangeException>("a tile more", kernels => kernels.Tiles(new int[16], Numbers(79), 65, 16));
        Same("spans", kernels => Call(new int[40], sums => kernels.Spans(sums, Numbers(840), 21)));
        Throws<ArgumentOutOfRangeException>("spans", kernels => kernels.Spans(new int[40], Numbers(839), 21));

        int[] starts = Filled(31, row => row * (row - 1) / 2);
        float[] vector = Filled(50, i => i * 0.37f);
        using FloatResidentArray resident = new(vector.Length);
        vector.CopyTo(resident.AsSpan());
        int[] Columns(int bad) => Filled(starts[^1], k => k == 222 ? bad : k * 7 % 50);
        Same("sparse", kernels =>
        {
            float[] product = new float[30], bySpans = new float[30];
            kernels.Sparse(product, starts, Columns(49), vector);
            kernels.SparseSpans(bySpans, starts, Columns(49), resident);
            kernels.SparseSpans(new float[30], new int[31], (int[]?)null, resident);
            return [product, bySpans];
        });
        Throws<IndexOutOfRangeException>("by spans", kernels => kernels.SparseSpans(new float[30], starts, Columns(50), resident));
        foreach (int bad in new[] { 50, -1, int.MinValue })
            Throws<IndexOutOfRangeException>($"column {bad}", kernels => kernels.Sparse(new float[30], starts, Columns(bad), vector));
        Throws<IndexOutOfRangeException>("few columns", kernels => kernels.Sparse(new float[30], starts, Columns(0)[..^1], vector));
        Throws<NullReferenceException>("no vector", kernels => kernels.Sparse(new float[30], starts, Columns(0), (float[]?)null));
    }

    void CompareObjects()
    {
        Shape plain = new() { Values = Numbers(70), Scale = 3 }, scaled = new Scaled { Values = Numbers(70, 2), More = Numbers(70, 3) };
        foreach ((Shape shape, Shape? extra) in new[] { (plain, null), (plain, scaled), (scaled, (Shape?)null) })
            Same("objects", kernels => Call(new int[70], result => kernels.Optional(result, shape, extra)));
        Same("no object, never reached", kernels => Call([], result => kernels.Optional(result, (Shape?)null, plain)));
        Throws<NullReferenceException>("no object", kernels => kernels.Optional(new int[70], (Shape?)null, plain));
        Throws<IndexOutOfRangeException>("empty field", kernels => kernels.Optional(new int[70], plain, new Shape()));
    }

    static Array[] Call(int[] result, Action<int[]> call)
    {
        call(result);
        return [result];
    }
}
