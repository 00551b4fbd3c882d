using System;

namespace Hybridizer.Runtime.CUDAImports;

// What products and transforms both do with their matrices.
public static partial class HybPrimitives
{
    /// <summary>False only if they have no element in common, as with two ranges of one matrix's columns.</summary>
    static bool MayOverlap<T, TOther>(ResidentView2D<T> view, ResidentView2D<TOther> other)
        where T : unmanaged where TOther : unmanaged
    {
        if (!ReferenceEquals(view.Array, other.Array) || EndOf(view) <= other.Offset || EndOf(other) <= view.Offset)
            return false;
        long stride = view.RowStride;
        if (stride != other.RowStride || stride == 0) return true;
        long column = ((other.Offset - view.Offset) % stride + stride) % stride;
        return column < view.Columns || column + other.Columns > stride;
    }

    static long EndOf<T>(ResidentView2D<T> view) where T : unmanaged =>
        view.Offset + (view.Rows - 1L) * view.RowStride + view.Columns;

    static ResidentView2D<T> CopyOf<T>(PrimitiveCall call, ResidentView2D<T> source) where T : unmanaged
    {
        ResidentView2D<T> copy = call.Borrow<T>(source.Rows, source.Columns);
        call.Bind(MatrixKernels.Copy<T>)(source, copy);
        return copy;
    }

    static ResidentView2D<T> TransposeOf<T>(PrimitiveCall call, ResidentView2D<T> source) where T : unmanaged
    {
        ResidentView2D<T> transpose = call.Borrow<T>(source.Columns, source.Rows);
        call.Bind(MatrixKernels.Transpose<T>)(source, transpose);
        return transpose;
    }

    internal static partial class MatrixKernels
    {
        [EntryPoint]
        internal static void Copy<T>(ResidentView2D<T> source, ResidentView2D<T> target) where T : unmanaged =>
            Parallel2D.For(0, target.Rows, 0, target.Columns, (column, row) => target[row, column] = source[row, column]);

        [EntryPoint]
        internal static void Transpose<T>(ResidentView2D<T> source, ResidentView2D<T> target) where T : unmanaged =>
            Parallel2D.For(0, target.Rows, 0, target.Columns, (column, row) => target[row, column] = source[column, row]);
    }
}
