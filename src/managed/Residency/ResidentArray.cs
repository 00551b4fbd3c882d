using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

// T is checked for references when an array is made; existing programs need the constraint to be `struct`.
#pragma warning disable CS8500

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// An array that stays on the device between launches. It starts as zeros, and is copied only when the side that is
/// about to be used is out of date.
/// </summary>
/// <typeparam name="T">Any type that holds no references.</typeparam>
[CollectionBuilder(typeof(ResidentArrayBuilder), nameof(ResidentArrayBuilder.Create))]
[DebuggerDisplay("Count = {Count}"), DebuggerTypeProxy(typeof(ResidentDebugView<>))]
public class ResidentArrayGeneric<T> : IResidentData, IResidentOwner, IEnumerable<T>, IDisposable where T : struct
{
    // Kernels see these two fields and no others, in the device object that ResidentMemory keeps.
    readonly unsafe T* data;
    readonly long count;

    readonly ResidentMemory memory;

    /// <summary>An array of <paramref name="count"/> zeros. Each side's memory is allocated on first use.</summary>
    public unsafe ResidentArrayGeneric(long count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>())
            throw new NotSupportedException($"A resident array cannot hold {typeof(T)}, which contains references.");
        data = null;
        this.count = count;
        memory = new ResidentMemory(typeof(T), count, checked(count * sizeof(T)));
    }

    /// <summary>A copy of <paramref name="values"/>.</summary>
    public ResidentArrayGeneric(ReadOnlySpan<T> values) : this(values.Length) => CopyFrom(values);

    /// <summary>The number of elements.</summary>
    public long Count => count;

    /// <summary>The number of elements, as an <see cref="int"/>.</summary>
    /// <exception cref="OverflowException">There are more than 2^31 - 1.</exception>
    public int Length => Bounds.ToLength(count);

    /// <summary>The size in bytes.</summary>
    public unsafe long Size => count * sizeof(T);

    /// <summary>The host buffer. Call <see cref="RefreshDevice"/> after writing through it.</summary>
    public IntPtr HostPointer => memory.HostPointer;

    /// <summary>
    /// The device buffer. Call <see cref="RefreshHost"/> after writing through it. A buffer that is set here stays the
    /// caller's to free.
    /// </summary>
    public IntPtr DevicePointer
    {
        get => memory.DevicePointer;
        set => memory.DevicePointer = value;
    }

    /// <summary>Which side is out of date. Set it after writing through a pointer.</summary>
    public ResidentArrayStatus Status
    {
        get => memory.Status;
        set => memory.Status = value;
    }

    /// <summary>Another spelling of <see cref="AsSpan()"/>.</summary>
    public Span<T> hostArray => AsSpan();

    internal ResidentMemory Memory => memory;

    ResidentMemory IResidentOwner.Memory => memory;

    ResidentView<T> Whole => this;

    /// <summary>One element. On the host, it is downloaded first if need be.</summary>
    public T this[int index]
    {
        get => this[(long)index];
        set => this[(long)index] = value;
    }

    /// <summary>One element. On the host, it is downloaded first if need be.</summary>
    public unsafe T this[long index]
    {
        get
        {
            Bounds.CheckIndex(index, count);
            if (KernelContext.InKernel) return data[index];
            return ElementAt(ref memory.Read(), index);
        }
        set
        {
            Bounds.CheckIndex(index, count);
            if (KernelContext.InKernel) data[index] = value;
            else memory.Store(index, value);
        }
    }

    /// <summary>Some of the elements, such as <c>x[1..^1]</c>. Nothing is copied.</summary>
    public ResidentView<T> this[Range range] => Slice(range.Start.GetOffset(Length), Bounds.CountOf(range, Length));

    /// <summary>As <see cref="AsSpan()"/>.</summary>
    public static implicit operator Span<T>(ResidentArrayGeneric<T>? array) => (ResidentView<T>)array;

    /// <summary>As <see cref="AsReadOnlySpan()"/>. A launch that gets the span uses the device's side.</summary>
    public static implicit operator ReadOnlySpan<T>(ResidentArrayGeneric<T>? array) => (ResidentView<T>)array;

    /// <summary>The elements from <paramref name="start"/> on. Nothing is copied.</summary>
    public ResidentView<T> Slice(int start) => Slice(start, Length - start);

    /// <summary>Some of the elements. Nothing is copied.</summary>
    public ResidentView<T> Slice(long start, int length)
    {
        Bounds.CheckRange(start, length, count);
        return new(this, start, length);
    }

    /// <summary>The same elements as a matrix, row after row. It must have them all.</summary>
    public ResidentView2D<T> As2D(int rows, int columns)
    {
        Bounds.CheckShape(rows, columns, count);
        return new(this, 0, rows, columns, columns);
    }

    /// <summary>The same elements as a volume, plane after plane. It must have them all.</summary>
    public ResidentView3D<T> As3D(int planes, int rows, int columns)
    {
        Bounds.CheckShape(planes, rows, columns, count);
        return new(this, 0, planes, rows, columns, (long)rows * columns, columns);
    }

    /// <summary>Sets every element, where the data is.</summary>
    public void Fill(T value)
    {
        if (KernelContext.InKernel)
        {
            AsSpan().Fill(value);
            return;
        }
        for (long start = 0; start < count; start += int.MaxValue)
            Slice(start, (int)Math.Min(count - start, int.MaxValue)).Fill(value);
    }

    /// <summary>Sets every element to zero, where the data is.</summary>
    public void Clear() => Fill(default);

    /// <summary>Replaces the first elements. Only they are uploaded.</summary>
    public void CopyFrom(ReadOnlySpan<T> source) => Whole.CopyFrom(source);

    /// <summary>Replaces the first elements with resident ones, which may overlap them.</summary>
    public void CopyFrom(ResidentView<T> source) => source.CopyTo(Whole);

    /// <summary>Copies the elements.</summary>
    public void CopyTo(Span<T> destination) => Whole.CopyTo(destination);

    /// <summary>Copies the elements to resident ones.</summary>
    public void CopyTo(ResidentView<T> destination) => Whole.CopyTo(destination);

    /// <summary>A copy of the elements.</summary>
    public T[] ToArray() => Whole.ToArray();

    /// <summary>All elements, to read and write. On the host, take the span again after each launch.</summary>
    public Span<T> AsSpan() => SpanAt(0, Length);

    /// <summary>Some elements, to read and write. On the host, take the span again after each launch.</summary>
    public Span<T> AsSpan(long start, int length)
    {
        Bounds.CheckRange(start, length, count);
        return SpanAt(start, length);
    }

    /// <summary>All elements, to read. Unlike <see cref="AsSpan()"/>, it causes no upload at the next launch.</summary>
    public ReadOnlySpan<T> AsReadOnlySpan() => ReadOnlySpanAt(0, Length);

    /// <summary>Some elements, to read.</summary>
    public ReadOnlySpan<T> AsReadOnlySpan(long start, int length)
    {
        Bounds.CheckRange(start, length, count);
        return ReadOnlySpanAt(start, length);
    }

    /// <summary>Brings the host up to date now. After <see cref="DevicePointer"/> was used, it always copies.</summary>
    public void RefreshHost() => memory.RefreshHost();

    /// <summary>
    /// Brings the device up to date now. After <see cref="HostPointer"/> was used, it always copies; after
    /// <see cref="AsSpan()"/>, unless a kernel's results would be lost.
    /// </summary>
    public void RefreshDevice() => memory.RefreshDevice();

    /// <summary>
    /// Waits for the launches that use the array, and frees the device buffer. The host buffer is collected once no
    /// span points into it.
    /// </summary>
    public void Dispose()
    {
        memory.Dispose();
        GC.SuppressFinalize(this);
    }

    IEnumerator<T> IEnumerable<T>.GetEnumerator()
    {
        for (long index = 0; index < count; index++) yield return this[index];
    }

    IEnumerator IEnumerable.GetEnumerator() => ((IEnumerable<T>)this).GetEnumerator();

    // The callers of the rest have checked their indices.

    /// <summary>The first element of a view, to read.</summary>
    internal unsafe ref T Start(long offset) =>
        ref KernelContext.InKernel ? ref data[offset] : ref ElementAt(ref memory.Read(), offset);

    // A kernel takes the three steps one by one. Then the loop passes see the view as an array of its own, and the
    // vectoriser sees neighbouring columns, which a sum in 64 bits would hide.
    internal unsafe T Load(long offset, long rowStart, int column) => KernelContext.InKernel
        ? (data + offset + rowStart)[column]
        : ElementAt(ref memory.Read(), offset + rowStart + column);

    internal unsafe void Store(long offset, long rowStart, int column, T value)
    {
        if (KernelContext.InKernel) (data + offset + rowStart)[column] = value;
        else memory.Store(offset + rowStart + column, value);
    }

    internal Span<T> SpanAt(long start, int length) => MemoryMarshal.CreateSpan(
        ref KernelContext.InKernel ? ref Start(start) : ref ElementAt(ref memory.WriteLater(), start), length);

    internal ReadOnlySpan<T> ReadOnlySpanAt(long start, int length) =>
        MemoryMarshal.CreateReadOnlySpan(ref Start(start), length);

    static ref T ElementAt(ref byte first, long index) =>
        ref Unsafe.Add(ref Unsafe.As<byte, T>(ref first), (nint)index);
}
