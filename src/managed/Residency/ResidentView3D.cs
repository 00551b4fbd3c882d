using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A box of a resident array's elements, on the host and in kernels. Making one copies nothing.</summary>
[DebuggerDisplay("{Planes} x {Rows} x {Columns}"), DebuggerTypeProxy(typeof(ResidentDebugView<>))]
public readonly struct ResidentView3D<T> : IEnumerable<T> where T : struct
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

    ResidentRegion<T> Region => new(Array, Offset, columns, rows, rowStride, planes, planeStride);

    /// <summary>One element.</summary>
    public T this[int plane, int row, int column]
    {
        get => Array.Load(Offset, StartOfRow(plane, row, column), column);
        set => Array.Store(Offset, StartOfRow(plane, row, column), column, value);
    }

    /// <summary>One element, such as <c>grid[^1, 0, 0]</c>.</summary>
    public T this[Index plane, Index row, Index column]
    {
        get => this[plane.GetOffset(planes), row.GetOffset(rows), column.GetOffset(columns)];
        set => this[plane.GetOffset(planes), row.GetOffset(rows), column.GetOffset(columns)] = value;
    }

    /// <summary>A smaller box, such as <c>grid[1..^1, 1..^1, 1..^1]</c>.</summary>
    public ResidentView3D<T> this[Range planes, Range rows, Range columns] => Slice(
        planes.Start.GetOffset(Planes), rows.Start.GetOffset(Rows), columns.Start.GetOffset(Columns),
        Bounds.CountOf(planes, Planes), Bounds.CountOf(rows, Rows), Bounds.CountOf(columns, Columns));

    /// <summary>One plane.</summary>
    public ResidentView2D<T> Plane(int plane)
    {
        Bounds.CheckIndex(plane, planes, 0);
        return new(Array, Offset + plane * planeStride, rows, columns, rowStride);
    }

    /// <summary>A smaller box, by its first element and its size.</summary>
    public ResidentView3D<T> Slice(int plane, int row, int column, int planes, int rows, int columns)
    {
        Bounds.CheckRange(plane, planes, this.planes, 0);
        Bounds.CheckRange(row, rows, this.rows, 1);
        Bounds.CheckRange(column, columns, this.columns, 2);
        long first = Offset + plane * planeStride + (long)row * rowStride + column;
        return new(Array, first, planes, rows, columns, planeStride, rowStride);
    }

    /// <summary>Sets every element, where the data is.</summary>
    public void Fill(T value) => Region.Fill(value);

    /// <summary>Sets every element to zero, where the data is.</summary>
    public void Clear() => Fill(default);

    /// <summary>Replaces the elements with just as many, which lie plane after plane.</summary>
    public void CopyFrom(ReadOnlySpan<T> source) => Region.CopyFrom(source);

    /// <summary>Replaces the elements with those of a view of the same shape, which may overlap this one.</summary>
    public void CopyFrom(ResidentView3D<T> source) => source.CopyTo(this);

    /// <summary>Copies the elements, plane after plane. Only they are downloaded.</summary>
    public void CopyTo(Span<T> destination) => Region.CopyTo(destination);

    /// <summary>Copies the elements to a view of the same shape, which may overlap this one.</summary>
    public void CopyTo(ResidentView3D<T> destination) => Region.CopyTo(destination.Region);

    /// <summary>A copy of the elements.</summary>
    public T[,,] ToArray() => Region.CopyToNew(new T[planes, rows, columns]);

    /// <summary>The elements, plane after plane.</summary>
    public IEnumerator<T> GetEnumerator()
    {
        for (int plane = 0; plane < planes; plane++)
        {
            foreach (T element in Plane(plane)) yield return element;
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    // It checks all three.
    long StartOfRow(int plane, int row, int column)
    {
        Bounds.CheckIndex(plane, planes, 0);
        Bounds.CheckIndex(row, rows, 1);
        Bounds.CheckIndex(column, columns, 2);
        return plane * planeStride + (long)row * rowStride;
    }
}
