using System;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

public static partial class HybPrimitives
{
    /// <summary>How the second factor lies in its view. It is a type so that the build knows the strides.</summary>
    internal struct ByRows;

    /// <inheritdoc cref="ByRows"/>
    internal struct ByColumns;

    internal static partial class MatrixKernels
    {
        [EntryPoint]
        internal static void Multiply<T, TResult, TOrder>(ResidentView2D<T> a, ResidentView2D<T> b,
            ResidentView2D<TResult> c, double alpha, double beta)
            where T : unmanaged, INumberBase<T> where TResult : unmanaged, INumberBase<TResult>
        {
            if (typeof(T) == typeof(Half) || typeof(T) == typeof(BFloat16) || typeof(T) == typeof(float))
                Product<T, float, TResult, TOrder>.Run(a, b, c, (float)alpha, (float)beta);
            else Product<T, double, TResult, TOrder>.Run(a, b, c, alpha, beta);
        }
    }

    static class Product<T, TSum, TResult, TOrder> where T : unmanaged, INumberBase<T>
        where TSum : unmanaged, INumberBase<TSum> where TResult : unmanaged, INumberBase<TResult>
    {
        // The plain nest, which the build tiles for each flavor.
        internal static void Run(ResidentView2D<T> a, ResidentView2D<T> b, ResidentView2D<TResult> c, TSum alpha,
            TSum beta)
        {
            if (!KernelContext.InKernel)
            {
                RunInDotNet(a, b, c, alpha, beta);
                return;
            }
            Parallel2D.For(0, c.Rows, 0, c.Columns, (column, row) =>
            {
                TSum sum = TSum.Zero;
                for (int k = 0; k < a.Columns; k++) sum += Widen(a[row, k]) * Second(b, k, column);
                c[row, column] = Finish(sum, c[row, column], alpha, beta);
            });
        }

        static TSum Widen(T value) => TSum.CreateTruncating(value);

        static TSum Second(ResidentView2D<T> b, int k, int column) =>
            Widen(typeof(TOrder) == typeof(ByColumns) ? b[column, k] : b[k, column]);

        static TResult Finish(TSum sum, TResult before, TSum alpha, TSum beta) =>
            TResult.CreateTruncating(beta == TSum.Zero ? alpha * sum : alpha * sum + beta * TSum.CreateTruncating(before));

        // Nothing tiles it here. Each task takes some columns, and keeps a row of their sums in vectors.
        static void RunInDotNet(ResidentView2D<T> a, ResidentView2D<T> b, ResidentView2D<TResult> c, TSum alpha, TSum beta)
        {
            int width = Vector<TSum>.Count;
            Parallel.For(0, (c.Columns - 1) / (4 * width) + 1, strip =>
            {
                int first = strip * 4 * width, count = Math.Min(c.Columns - first, 4 * width);
                TSum[] packed = new TSum[checked(a.Columns * 4 * width)], sums = new TSum[4 * width];
                for (int k = 0; k < a.Columns; k++)
                {
                    for (int i = 0; i < count; i++) packed[k * 4 * width + i] = Second(b, k, first + i);
                }
                for (int row = 0; row < c.Rows; row++)
                {
                    AddUp(a.Row(row).AsReadOnlySpan(), packed, sums);
                    Span<TResult> results = c.Row(row).AsSpan().Slice(first, count);
                    for (int i = 0; i < count; i++) results[i] = Finish(sums[i], results[i], alpha, beta);
                }
            });
        }

        static void AddUp(ReadOnlySpan<T> row, ReadOnlySpan<TSum> packed, Span<TSum> sums)
        {
            ReadOnlySpan<Vector<TSum>> factors = MemoryMarshal.Cast<TSum, Vector<TSum>>(packed);
            Vector<TSum> first = default, second = default, third = default, fourth = default;
            for (int k = 0; k < row.Length; k++)
            {
                Vector<TSum> value = new(Widen(row[k]));
                first += value * factors[4 * k];
                second += value * factors[4 * k + 1];
                third += value * factors[4 * k + 2];
                fourth += value * factors[4 * k + 3];
            }
            Span<Vector<TSum>> vectors = MemoryMarshal.Cast<TSum, Vector<TSum>>(sums);
            (vectors[0], vectors[1], vectors[2], vectors[3]) = (first, second, third, fourth);
        }
    }
}
