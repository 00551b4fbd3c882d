using System;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

// What products and transforms both do with their matrices.
public static partial class HybPrimitives
{
    // An Action cannot take a span on .NET 8.
    delegate void FromSpan<T>(ReadOnlySpan<T> source, ResidentArrayGeneric<T> target) where T : unmanaged;

    delegate void ToSpan<T>(ResidentArrayGeneric<T> source, Span<T> target) where T : unmanaged;

    /// <summary>The argument's view, or a temporary one that stands in for ordinary memory.</summary>
    static ResidentView2D<T> StageMatrix<T>(PrimitiveCall call, MatrixArgument<T> argument, bool isRead)
        where T : unmanaged
    {
        if (argument.View.Array is not null) return argument.View;
        if (HybRecording.InProgress is not null && !argument.IsEmpty)
            throw new NotSupportedException("A recorded call copies nothing, so its arrays must be resident.");
        ResidentView2D<T> staged = call.Borrow<T>(argument.Rows, argument.Columns);
        if (!isRead) return staged;
        if (CopiesByKernel(call, argument))
            call.Bind<FromSpan<T>>(MatrixKernels.CopyIn)(argument.Ordinary, staged.Array);
        else
            staged.CopyFrom(argument.Ordinary);
        return staged;
    }

    static void UnstageMatrix<T>(PrimitiveCall call, ResidentView2D<T> staged, MatrixArgument<T> argument)
        where T : unmanaged
    {
        if (argument.View.Array is not null) return;
        if (CopiesByKernel(call, argument))
            call.Bind<ToSpan<T>>(MatrixKernels.CopyOut)(staged.Array, argument.Ordinary);
        else
            staged.CopyTo(argument.Ordinary);
    }

    // Only a launch knows where a kept array's newest values are. On the CPU it also copies on all cores.
    static bool CopiesByKernel<T>(PrimitiveCall call, MatrixArgument<T> argument) where T : unmanaged =>
        (Keeper.AllKept.Length > 0 && !argument.IsEmpty) || (call.IsOnCpu && argument.Ordinary.Length >= 1 << 16);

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
        internal static unsafe void CopyIn<T>(ReadOnlySpan<T> source, ResidentArrayGeneric<T> target)
            where T : unmanaged
        {
            fixed (T* pinned = source)
            {
                T* first = pinned;
                Parallel.For(0, source.Length, i => target[i] = first[i]);
            }
        }

        [EntryPoint]
        internal static unsafe void CopyOut<T>(ResidentArrayGeneric<T> source, Span<T> target) where T : unmanaged
        {
            fixed (T* pinned = target)
            {
                T* first = pinned;
                Parallel.For(0, target.Length, i => first[i] = source[i]);
            }
        }

        [EntryPoint]
        internal static void Copy<T>(ResidentView2D<T> source, ResidentView2D<T> target) where T : unmanaged =>
            Parallel2D.For(0, target.Rows, 0, target.Columns,
                (column, row) => target[row, column] = source[row, column]);

        [EntryPoint]
        internal static void Transpose<T>(ResidentView2D<T> source, ResidentView2D<T> target) where T : unmanaged =>
            Parallel2D.For(0, target.Rows, 0, target.Columns,
                (column, row) => target[row, column] = source[column, row]);
    }
}
