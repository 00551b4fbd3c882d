using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

#pragma warning disable CS1591 // The summary of the type says all that there is to say of its conversions.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// What <c>MatMul</c> and <c>Fft</c> take: a 2-D view or a <c>T[,]</c>. An array, span, resident array or slice is a
/// matrix of one row. Each converts to this by itself.
/// </summary>
public readonly ref struct MatrixArgument<T> where T : unmanaged
{
    // The host's memory, unless the view has an array.
    readonly Span<T> ordinary;
    readonly ResidentView2D<T> view;

    MatrixArgument(ResidentView2D<T> view) => (this.view, IsGiven) = (view, true);

    MatrixArgument(Span<T> ordinary, int rows, int columns) : this(new(null!, 0, rows, columns, columns)) =>
        this.ordinary = ordinary;

    /// <summary>False of an optional argument that was left out.</summary>
    internal bool IsGiven { get; }

    internal int Rows => view.Rows;

    internal int Columns => view.Columns;

    internal bool IsEmpty => Rows == 0 || Columns == 0;

    public static implicit operator MatrixArgument<T>(ResidentView2D<T> view) => new(view);

    public static implicit operator MatrixArgument<T>(ResidentView<T> view) => view.As2D(1, view.Length);

    public static implicit operator MatrixArgument<T>(ResidentArrayGeneric<T> array) =>
        (ResidentView<T>)(array ?? throw new ArgumentNullException(nameof(array)));

    public static implicit operator MatrixArgument<T>(Span<T> span) => new(span, 1, span.Length);

    public static implicit operator MatrixArgument<T>(T[] array) =>
        (array ?? throw new ArgumentNullException(nameof(array))).AsSpan();

    public static implicit operator MatrixArgument<T>(T[,] array)
    {
        ArgumentNullException.ThrowIfNull(array);
        ref T first = ref Unsafe.As<byte, T>(ref MemoryMarshal.GetArrayDataReference(array));
        return new(MemoryMarshal.CreateSpan(ref first, array.Length), array.GetLength(0), array.GetLength(1));
    }

    /// <summary>The view itself, or a temporary one that stands in for ordinary memory.</summary>
    internal ResidentView2D<T> MakeResident(PrimitiveCall call, bool isRead)
    {
        if (view.Array is not null) return view;
        if (HybRecording.InProgress is not null && !IsEmpty)
            throw new NotSupportedException("A recorded call copies nothing, so its arrays must be resident.");
        ResidentView2D<T> copy = call.Borrow<T>(Rows, Columns);
        if (isRead) copy.CopyFrom(ordinary);
        return copy;
    }

    /// <summary>Takes the results from what <see cref="MakeResident"/> gave.</summary>
    internal void TakeResults(ResidentView2D<T> resident)
    {
        if (view.Array is null) resident.CopyTo(ordinary);
    }
}
