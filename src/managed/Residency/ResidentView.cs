using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Neighbouring elements of a resident array, on the host and in kernels. Unlike a span, it can be a field or be
/// captured, and making one copies nothing.
/// </summary>
public readonly partial struct ResidentView<T> where T : struct
{
    /// <summary>Null in a default view, which is empty.</summary>
    internal readonly ResidentArrayGeneric<T> Array;

    internal readonly long Offset;
    readonly int length;

    internal ResidentView(ResidentArrayGeneric<T> array, long offset, int length) =>
        (Array, Offset, this.length) = (array, offset, length);

    /// <summary>The number of elements.</summary>
    public int Length => length;

    /// <summary>One element.</summary>
    public T this[int index]
    {
        get
        {
            Bounds.CheckIndex(index, length);
            return Array.Load(Offset, index);
        }
        set
        {
            Bounds.CheckIndex(index, length);
            Array.Store(Offset, index, value);
        }
    }

    /// <summary>All of an array.</summary>
    public static implicit operator ResidentView<T>(ResidentArrayGeneric<T>? array) =>
        array is null ? default : new(array, 0, array.Length);

    /// <summary>The elements from <paramref name="start"/> on.</summary>
    public ResidentView<T> Slice(int start) => Slice(start, length - start);

    /// <summary>Some of the elements.</summary>
    public ResidentView<T> Slice(int start, int length)
    {
        Bounds.CheckRange(start, length, this.length);
        return new(Array, Offset + start, length);
    }

    /// <summary>The same elements as a matrix, row after row. It must have them all.</summary>
    public ResidentView2D<T> As2D(int rows, int columns)
    {
        Bounds.CheckShape(1, rows, columns, length);
        return new(Array, Offset, rows, columns, columns);
    }

    /// <summary>The same elements as a volume, plane after plane. It must have them all.</summary>
    public ResidentView3D<T> As3D(int planes, int rows, int columns)
    {
        Bounds.CheckShape(planes, rows, columns, length);
        return new(Array, Offset, planes, rows, columns, (long)rows * columns, columns);
    }
}
