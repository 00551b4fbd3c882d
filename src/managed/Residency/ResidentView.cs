using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Neighbouring elements of a resident array, on the host and in kernels. Unlike a span, it can be a field or be
/// captured, and making one copies nothing.
/// </summary>
[DebuggerDisplay("Length = {Length}"), DebuggerTypeProxy(typeof(ResidentDebugView<>))]
public readonly struct ResidentView<T> : IEnumerable<T> where T : struct
{
    /// <summary>Null in a default view, which is empty.</summary>
    internal readonly ResidentArrayGeneric<T> Array;

    internal readonly long Offset;
    readonly int length;

    internal ResidentView(ResidentArrayGeneric<T> array, long offset, int length) =>
        (Array, Offset, this.length) = (array, offset, length);

    /// <summary>The number of elements.</summary>
    public int Length => length;

    ResidentRegion<T> Region => new(Array, Offset, length);

    /// <summary>One element.</summary>
    public T this[int index]
    {
        get
        {
            Bounds.CheckIndex(index, length);
            return Array.Load(Offset, 0, index);
        }
        set
        {
            Bounds.CheckIndex(index, length);
            Array.Store(Offset, 0, index, value);
        }
    }

    /// <summary>All of an array.</summary>
    public static implicit operator ResidentView<T>(ResidentArrayGeneric<T>? array) =>
        Bounds.IsAbsent(array) ? default : new(array, 0, array.Length);

    /// <summary>As <see cref="AsSpan"/>.</summary>
    public static implicit operator Span<T>(ResidentView<T> view) => view.AsSpan();

    /// <summary>As <see cref="AsReadOnlySpan"/>. A launch that gets the span uses the device's side.</summary>
    public static implicit operator ReadOnlySpan<T>(ResidentView<T> view)
    {
        if (!KernelContext.InKernel) view.Array?.Memory.NoteConversion();
        return view.AsReadOnlySpan();
    }

    /// <summary>The elements, to read and write. On the host, take the span again after each launch.</summary>
    public Span<T> AsSpan() => Bounds.IsAbsent(Array) ? default : Array.SpanAt(Offset, length);

    /// <summary>The elements, to read. Unlike <see cref="AsSpan"/>, it causes no upload at the next launch.</summary>
    public ReadOnlySpan<T> AsReadOnlySpan() => Bounds.IsAbsent(Array) ? default : Array.ReadOnlySpanAt(Offset, length);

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
        Bounds.CheckShape(rows, columns, length);
        return new(Array, Offset, rows, columns, columns);
    }

    /// <summary>The same elements as a volume, plane after plane. It must have them all.</summary>
    public ResidentView3D<T> As3D(int planes, int rows, int columns)
    {
        Bounds.CheckShape(planes, rows, columns, length);
        return new(Array, Offset, planes, rows, columns, (long)rows * columns, columns);
    }

    /// <summary>Sets every element, where the data is.</summary>
    public void Fill(T value)
    {
        if (KernelContext.InKernel) AsSpan().Fill(value);
        else Region.Fill(value);
    }

    /// <summary>Sets every element to zero, where the data is.</summary>
    public void Clear() => Fill(default);

    /// <summary>Replaces the first elements. Only they are uploaded.</summary>
    public void CopyFrom(ReadOnlySpan<T> source)
    {
        if (KernelContext.InKernel) source.CopyTo(AsSpan());
        else Head(source.Length).CopyFrom(source);
    }

    /// <summary>Replaces the first elements with resident ones, which may overlap them.</summary>
    public void CopyFrom(ResidentView<T> source) => source.CopyTo(this);

    /// <summary>Copies the elements. Only they are downloaded.</summary>
    public void CopyTo(Span<T> destination)
    {
        if (KernelContext.InKernel) AsSpan().CopyTo(destination);
        else Region.CopyTo(destination);
    }

    /// <summary>Copies the elements to resident ones, which may overlap them.</summary>
    public void CopyTo(ResidentView<T> destination)
    {
        if (KernelContext.InKernel) AsSpan().CopyTo(destination.AsSpan());
        else Region.CopyTo(destination.Head(length));
    }

    /// <summary>A copy of the elements.</summary>
    public T[] ToArray()
    {
        T[] copy = KernelContext.InKernel ? new T[length] : GC.AllocateUninitializedArray<T>(length);
        CopyTo(copy);
        return copy;
    }

    /// <summary>The elements in order.</summary>
    public IEnumerator<T> GetEnumerator() => Elements(Array, Offset, length);

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    // In a kernel, an iterator over plain values becomes a counted loop.
    static IEnumerator<T> Elements(ResidentArrayGeneric<T> array, long offset, int length)
    {
        for (int index = 0; index < length; index++) yield return array.Load(offset, 0, index);
    }

    ResidentRegion<T> Head(int count)
    {
        Bounds.CheckRoom(count, length);
        return new(Array, Offset, count);
    }
}
