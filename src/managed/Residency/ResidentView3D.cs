using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A box of a resident array's elements, on the host and in kernels. Making one copies nothing.</summary>
public readonly partial struct ResidentView3D<T> where T : struct
{
    /// <summary>Null in a default view, which is empty.</summary>
    internal readonly ResidentArrayGeneric<T> Array;

    internal readonly long Offset;
    readonly long planeStride;
    readonly int planes, rows, columns, rowStride;

    internal ResidentView3D(ResidentArrayGeneric<T> array, long offset, int planes, int rows, int columns,
        long planeStride, int rowStride)
    {
        (Array, Offset, this.planes, this.rows, this.columns) = (array, offset, planes, rows, columns);
        (this.planeStride, this.rowStride) = (planeStride, rowStride);
    }

    /// <summary>The length of dimension 0.</summary>
    public int Planes => planes;

    /// <summary>The length of dimension 1.</summary>
    public int Rows => rows;

    /// <summary>The length of dimension 2.</summary>
    public int Columns => columns;

    /// <summary>The number of elements from the start of one plane to that of the next.</summary>
    public long PlaneStride => planeStride;

    /// <summary>The number of elements from the start of one row to that of the next.</summary>
    public int RowStride => rowStride;

    /// <summary>One element.</summary>
    public T this[int plane, int row, int column]
    {
        get => Array.Load(Offset, IndexOf(plane, row, column));
        set => Array.Store(Offset, IndexOf(plane, row, column), value);
    }

    /// <summary>A smaller box, such as <c>grid[1..^1, 1..^1, 1..^1]</c>.</summary>
    public ResidentView3D<T> this[Range planes, Range rows, Range columns]
    {
        get
        {
            var (plane, planeCount) = Bounds.Resolve(planes, this.planes);
            var (row, rowCount) = Bounds.Resolve(rows, this.rows);
            var (column, columnCount) = Bounds.Resolve(columns, this.columns);
            return Slice(plane, row, column, planeCount, rowCount, columnCount);
        }
    }

    /// <summary>One plane.</summary>
    public ResidentView2D<T> Plane(int plane)
    {
        Bounds.CheckIndex(plane, planes, 0);
        return new(Array, Offset + plane * planeStride, rows, columns, rowStride);
    }

    /// <summary>A smaller box, by its first element and its size.</summary>
    public ResidentView3D<T> Slice(int plane, int row, int column, int planes, int rows, int columns)
    {
        Bounds.CheckRange(plane, planes, this.planes);
        Bounds.CheckRange(row, rows, this.rows);
        Bounds.CheckRange(column, columns, this.columns);
        long first = Offset + plane * planeStride + (long)row * rowStride + column;
        return new(Array, first, planes, rows, columns, planeStride, rowStride);
    }

    long IndexOf(int plane, int row, int column)
    {
        Bounds.CheckIndex(plane, planes, 0);
        Bounds.CheckIndex(row, rows, 1);
        Bounds.CheckIndex(column, columns, 2);
        return plane * planeStride + (long)row * rowStride + column;
    }
}
