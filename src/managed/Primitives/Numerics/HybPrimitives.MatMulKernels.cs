using System;
using System.Numerics;
using System.Runtime.CompilerServices;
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
            if (SumsFloats<T>()) Product<T, float, TResult, TOrder>.Run(a, b, c, (float)alpha, (float)beta);
            else Product<T, double, TResult, TOrder>.Run(a, b, c, alpha, beta);
        }
    }

    /// <summary>For too few results to fill a GPU with tiles.</summary>
    [HybridizerIgnore("OMP AVX AVX512")]
    internal static class ThinProducts
    {
        // A block has Width results of one row, and takes Steps terms of each at a time.
        internal const int Width = WarpLength, Steps = Threads * RunLength / Width;

        /// <summary>Null for a product that the plain nest does better.</summary>
        internal static int? BlocksFor(int rows, int depth, int columns) =>
            depth >= Steps / 2 && (rows < Width || (long)rows * columns < 1 << 17)
                ? rows * ((columns - 1) / Width + 1)
                : null;

        [EntryPoint]
        internal static void Multiply<T, TResult>(ResidentView2D<T> a, ResidentView2D<T> b, ResidentView2D<TResult> c,
            bool transposeB, double alpha, double beta)
            where T : unmanaged, INumberBase<T> where TResult : unmanaged, INumberBase<TResult>
        {
            if (SumsFloats<T>())
                Product<T, float, TResult, ByRows>.RunThin(a, b, c, transposeB, (float)alpha, (float)beta);
            else Product<T, double, TResult, ByRows>.RunThin(a, b, c, transposeB, alpha, beta);
        }
    }

    static bool SumsFloats<T>() =>
        typeof(T) == typeof(Half) || typeof(T) == typeof(BFloat16) || typeof(T) == typeof(float);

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

        // All threads compute the terms, in the order that memory has them, and one for each result adds them in order.
        internal static void RunThin(ResidentView2D<T> a, ResidentView2D<T> b, ResidentView2D<TResult> c,
            bool transposeB, TSum alpha, TSum beta)
        {
            const int Width = ThinProducts.Width, Steps = ThinProducts.Steps, Padded = Width + 1;
            ref TSum terms = ref new SharedMemoryAllocator<TSum>().allocate(Steps * Padded)[0];
            int row = blockIdx.x % c.Rows, first = blockIdx.x / c.Rows * Width, thread = threadIdx.x;
            int width = Math.Min(c.Columns - first, Width);
            var (ownStep, ownColumn) = transposeB ? (thread % Steps, thread / Steps) : (thread / Width, thread % Width);
            var (stepGap, columnGap) = transposeB ? (0, Threads / Steps) : (Threads / Width, 0);
            nint stepStride = transposeB ? 1 : b.RowStride, columnStride = transposeB ? b.RowStride : 1;
            ref T left = ref RowToRead(a, row), right = ref Unsafe.Add(ref RowToRead(b, 0), first * columnStride);
            TSum sum = TSum.Zero;
            for (int rest = a.Columns; rest > 0; rest -= Steps)
            {
                // Past the end it loads the last again: with no branch or store between them, all loads start at once.
                Run<TSum> own = default;
                for (int i = 0; i < RunLength; i++)
                {
                    int step = Math.Min(ownStep + i * stepGap, rest - 1);
                    nint place = step * stepStride + Math.Min(ownColumn + i * columnGap, width - 1) * columnStride;
                    own[i] = Widen(Unsafe.Add(ref left, step)) * Widen(Unsafe.Add(ref right, place));
                }
                CUDAIntrinsics.__syncthreads();
                for (int i = 0, step = ownStep; i < RunLength; i++, step += stepGap)
                    Unsafe.Add(ref terms, step * Padded + ownColumn + i * columnGap) = step < rest ? own[i] : TSum.Zero;
                CUDAIntrinsics.__syncthreads();
                // Adding 0 changes no sum, since none is -0.
                for (int run = 0; run < Steps && thread < width; run += RunLength)
                {
                    for (int i = 0; i < RunLength; i++) own[i] = Unsafe.Add(ref terms, (run + i) * Padded + thread);
                    for (int i = 0; i < RunLength; i++) sum += own[i];
                }
                left = ref Unsafe.Add(ref left, Steps);
                right = ref Unsafe.Add(ref right, Steps * stepStride);
            }
            if (thread < width) c[row, first + thread] = Finish(sum, c[row, first + thread], alpha, beta);
        }

        static TSum Widen(T value) => TSum.CreateTruncating(value);

        static TSum Second(ResidentView2D<T> b, int k, int column) =>
            Widen(typeof(TOrder) == typeof(ByColumns) ? b[column, k] : b[k, column]);

        static TResult Finish(TSum sum, TResult before, TSum alpha, TSum beta) =>
            TResult.CreateTruncating(
                beta == TSum.Zero ? alpha * sum : alpha * sum + beta * TSum.CreateTruncating(before));

        // Nothing tiles it here. Each task takes some columns, and keeps a row of their sums in vectors.
        static void RunInDotNet(ResidentView2D<T> a, ResidentView2D<T> b, ResidentView2D<TResult> c, TSum alpha,
            TSum beta)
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

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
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
