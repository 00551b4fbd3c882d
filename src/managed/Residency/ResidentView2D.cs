using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A rectangle of a resident array, on the host and in kernels. Making one copies nothing.</summary>
[DebuggerDisplay("{Rows} x {Columns}"), DebuggerTypeProxy(typeof(ResidentDebugView<>))]
public readonly struct ResidentView2D<T> : IEnumerable<T> where T : struct
{
    /// <summary>Null in a default view, which is empty.</summary>
    internal readonly ResidentArrayGeneric<T> Array;

    internal readonly long Offset;
    readonly int rows, columns, rowStride;

    internal ResidentView2D(ResidentArrayGeneric<T> array, long offset, int rows, int columns, int rowStride) =>
        (Array, Offset, this.rows, this.columns, this.rowStride) = (array, offset, rows, columns, rowStride);

    /// <summary>The length of dimension 0.</summary>
    public int Rows => rows;

    /// <summary>The length of dimension 1.</summary>
    public int Columns => columns;

    /// <summary>The number of elements from the start of one row to that of the next.</summary>
    public int RowStride => rowStride;

    ResidentRegion<T> Region => new(Array, Offset, columns, rows, rowStride);

    /// <summary>One element.</summary>
    public T this[int row, int column]
    {
        get => Array.Load(Offset, StartOfRow(row, column), column);
        set => Array.Store(Offset, StartOfRow(row, column), column, value);
    }

    /// <summary>One element, such as <c>image[^1, 0]</c>.</summary>
    public T this[Index row, Index column]
    {
        get => this[row.GetOffset(rows), column.GetOffset(columns)];
        set => this[row.GetOffset(rows), column.GetOffset(columns)] = value;
    }

    /// <summary>A smaller rectangle, such as <c>image[1..^1, 1..^1]</c>.</summary>
    public ResidentView2D<T> this[Range rows, Range columns] => Slice(rows.Start.GetOffset(Rows),
        columns.Start.GetOffset(Columns), Bounds.CountOf(rows, Rows), Bounds.CountOf(columns, Columns));

    /// <summary>One row.</summary>
    public ResidentView<T> Row(int row)
    {
        Bounds.CheckIndex(row, rows, 0);
        return new(Array, Offset + (long)row * rowStride, columns);
    }

    /// <summary>A smaller rectangle, by its first element and its size.</summary>
    public ResidentView2D<T> Slice(int row, int column, int rows, int columns)
    {
        Bounds.CheckRange(row, rows, this.rows, 0);
        Bounds.CheckRange(column, columns, this.columns, 1);
        return new(Array, Offset + (long)row * rowStride + column, rows, columns, rowStride);
    }

    /// <summary>Sets every element, where the data is.</summary>
    public void Fill(T value) => Region.Fill(value);

    /// <summary>Sets every element to zero, where the data is.</summary>
    public void Clear() => Fill(default);

    /// <summary>Replaces the elements with just as many, which lie row after row.</summary>
    public void CopyFrom(ReadOnlySpan<T> source) => Region.CopyFrom(source);

    /// <summary>Replaces the elements with those of a view of the same shape, which may overlap this one.</summary>
    public void CopyFrom(ResidentView2D<T> source) => source.CopyTo(this);

    /// <summary>Copies the elements, row after row. Only they are downloaded.</summary>
    public void CopyTo(Span<T> destination) => Region.CopyTo(destination);

    /// <summary>Copies the elements to a view of the same shape, which may overlap this one.</summary>
    public void CopyTo(ResidentView2D<T> destination) => Region.CopyTo(destination.Region);

    /// <summary>A copy of the elements.</summary>
    public T[,] ToArray() => Region.CopyToNew(new T[rows, columns]);

    /// <summary>The elements, row after row.</summary>
    public IEnumerator<T> GetEnumerator()
    {
        for (int row = 0; row < rows; row++)
        {
            foreach (T element in Row(row)) yield return element;
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    // It checks both.
    long StartOfRow(int row, int column)
    {
        Bounds.CheckIndex(row, rows, 0);
        Bounds.CheckIndex(column, columns, 1);
        return (long)row * rowStride;
    }
}
