using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A rectangle of a resident array's elements, on the host and in kernels. Making one copies nothing.</summary>
public readonly partial struct ResidentView2D<T> where T : struct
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

    /// <summary>One element.</summary>
    public T this[int row, int column]
    {
        get => Array.Load(Offset, IndexOf(row, column));
        set => Array.Store(Offset, IndexOf(row, column), value);
    }

    /// <summary>A smaller rectangle, such as <c>image[1..^1, 1..^1]</c>.</summary>
    public ResidentView2D<T> this[Range rows, Range columns]
    {
        get
        {
            var (row, rowCount) = Bounds.Resolve(rows, this.rows);
            var (column, columnCount) = Bounds.Resolve(columns, this.columns);
            return Slice(row, column, rowCount, columnCount);
        }
    }

    /// <summary>One row.</summary>
    public ResidentView<T> Row(int row)
    {
        Bounds.CheckIndex(row, rows, 0);
        return new(Array, Offset + (long)row * rowStride, columns);
    }

    /// <summary>A smaller rectangle, by its first element and its size.</summary>
    public ResidentView2D<T> Slice(int row, int column, int rows, int columns)
    {
        Bounds.CheckRange(row, rows, this.rows);
        Bounds.CheckRange(column, columns, this.columns);
        return new(Array, Offset + (long)row * rowStride + column, rows, columns, rowStride);
    }

    long IndexOf(int row, int column)
    {
        Bounds.CheckIndex(row, rows, 0);
        Bounds.CheckIndex(column, columns, 1);
        return (long)row * rowStride + column;
    }
}
