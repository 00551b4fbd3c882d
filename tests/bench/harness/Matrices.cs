using System.Numerics;

public static class Matrices
{
    /// <summary>
    /// Adds the product of two square matrices to a third. Each element takes its terms in the order of the textbook
    /// loop, so it has that loop's bits, in a small part of its time.
    /// </summary>
    public static void Multiply(int side, float[] left, float[] right, float[] product)
    {
        const int RowsInCache = 8;
        Parallel.For(0, (side + RowsInCache - 1) / RowsInCache, band =>
        {
            for (int k = 0; k < side; k++)
            {
                for (int row = band * RowsInCache; row < Math.Min(side, (band + 1) * RowsInCache); row++)
                    AddMultiple(product.AsSpan(row * side, side), left[row * side + k], right.AsSpan(k * side, side));
            }
        });
    }

    static void AddMultiple(Span<float> sums, float factor, Span<float> terms)
    {
        int i = 0;
        for (; i + Vector<float>.Count <= sums.Length; i += Vector<float>.Count)
            (new Vector<float>(sums[i..]) + factor * new Vector<float>(terms[i..])).CopyTo(sums[i..]);
        for (; i < sums.Length; i++) sums[i] += factor * terms[i];
    }
}
