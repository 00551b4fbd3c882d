using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

public static partial class HybPrimitives
{
    static ref T RowToRead<T>(ResidentView2D<T> view, int row) where T : unmanaged =>
        ref MemoryMarshal.GetReference(view.Row(row).AsReadOnlySpan());

    static ref T RowToWrite<T>(ResidentView2D<T> view, int row) where T : unmanaged =>
        ref MemoryMarshal.GetReference(view.Row(row).AsSpan());

    internal static partial class MatrixKernels
    {
        /// <summary>Multiplies each row by the factors, or with a sign of -1 their conjugates, and pads it with 0.</summary>
        [EntryPoint]
        internal static void Modulate<TComplex, TReal>(ResidentView2D<TComplex> source,
            ResidentArrayGeneric<TComplex> factors, TReal sign, ResidentView2D<TComplex> target)
            where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal> =>
            Parallel2D.For(0, target.Rows, 0, target.Columns, (column, row) =>
            {
                OneComplex<TComplex, TReal> product = default;
                if (column < source.Columns)
                {
                    OneComplex<TComplex, TReal> value = new(source[row, column]), factor = new(factors[column]);
                    product = value * factor.Real + value.TimesImaginary(sign * factor.Imaginary);
                }
                target[row, column] = product.Value;
            });
    }

    [HybridizerIgnore("OMP AVX AVX512")]
    internal static class FftOnGpu
    {
        [EntryPoint]
        internal static void Scale<TComplex, TReal>(ResidentView2D<TComplex> values, TReal scale)
            where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal> =>
            Parallel2D.For(0, values.Rows, 0, values.Columns, (column, row) =>
                values[row, column] = (new OneComplex<TComplex, TReal>(values[row, column]) * scale).Value);

        /// <summary>Whole rows stay in shared memory between their passes.</summary>
        [EntryPoint]
        internal static unsafe void RunPasses<TComplex, TReal>(ResidentView2D<TComplex> source,
            ResidentView2D<TComplex> target, ResidentView2D<TComplex> unused, ResidentArrayGeneric<TComplex> roots,
            FftPass<TReal> pass, FftShare share)
            where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal>
        {
            int room = FftShare.SharedBytes / sizeof(TComplex);
            TComplex[] shared = new SharedMemoryAllocator<TComplex>().allocate(2 * room);
            int firstRow = share.FirstRow(blockIdx.x), rows = Math.Min(share.Rows, source.Rows - firstRow);
            ref TComplex table = ref MemoryMarshal.GetReference(roots.AsReadOnlySpan());
            ref TComplex from = ref RowToRead(source, firstRow);
            for (int number = 0, fromStride = source.RowStride; ; number++, pass = pass.Next)
            {
                bool isLast = !share.IsWhole || (number > 0 && pass.IsLast);
                ref TComplex to = ref isLast ? ref RowToWrite(target, firstRow) : ref shared[number % 2 * room];
                int toStride = isLast ? target.RowStride : pass.Length;
                FftPass<TReal> own = isLast ? pass : pass.Unscaled;
                var (start, end) = share.RangeOf(blockIdx.x, pass.Count);
                for (int item = threadIdx.x; item < rows * (end - start); item += FftShare.Threads)
                {
                    int row = (int)((uint)item / (uint)(end - start)), index = start + item - row * (end - start);
                    new Butterfly<OneComplex<TComplex, TReal>, TComplex, TReal>(own,
                        ref Unsafe.Add(ref from, (nint)row * fromStride), ref Unsafe.Add(ref to, (nint)row * toStride),
                        ref table, index, (int)((uint)index / (uint)pass.Stride)).Run(own.Radix);
                }
                if (isLast) return;
                CUDAIntrinsics.__syncthreads();
                from = ref to;
                fromStride = toStride;
            }
        }
    }

    [HybridizerIgnore("CUDA")]
    internal static class FftOnCpu
    {
        /// <summary>Whole rows stay in two rows of <paramref name="buffers"/> between their passes.</summary>
        [EntryPoint]
        internal static void RunPasses<TComplex, TReal>(ResidentView2D<TComplex> source, ResidentView2D<TComplex> target,
            ResidentView2D<TComplex> buffers, ResidentArrayGeneric<TComplex> roots, FftPass<TReal> first, FftShare share)
            where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal> =>
            Parallel.For(0, share.Workers, worker =>
            {
                ref TComplex table = ref MemoryMarshal.GetReference(roots.AsReadOnlySpan());
                int firstRow = share.FirstRow(worker), rows = Math.Min(share.Rows, source.Rows - firstRow);
                for (int row = firstRow; row < firstRow + rows; row++)
                {
                    ref TComplex from = ref RowToRead(source, row);
                    FftPass<TReal> pass = first;
                    for (int number = 0; ; number++, pass = pass.Next)
                    {
                        bool isLast = !share.IsWhole || (number > 0 && pass.IsLast);
                        ref TComplex to = ref RowToWrite(isLast ? target : buffers, isLast ? row : 2 * worker + number % 2);
                        var (start, end) = share.RangeOf(worker, pass.Count);
                        Butterflies<TComplex, TReal>.Run(isLast ? pass : pass.Unscaled, ref from, ref to, ref table, start, end);
                        if (isLast) break;
                        from = ref to;
                    }
                }
            });
    }
}
