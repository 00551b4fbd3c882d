using System;
using System.Runtime.CompilerServices;

// T is checked for references when an array is made; existing programs need the constraint to be `struct`.
#pragma warning disable CS8500

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// An array that stays on the device between launches. It starts as zeros, and is copied only when the side that is
/// about to be used is out of date.
/// </summary>
/// <typeparam name="T">Any type that holds no references.</typeparam>
public unsafe class ResidentArrayGeneric<T> : IResidentData, IResidentOwner, IDisposable where T : struct
{
    // Kernels see these two fields and no others, in the device object that ResidentMemory keeps.
    readonly T* data;
    readonly long count;

    readonly ResidentMemory memory;

    /// <summary>An array of <paramref name="count"/> zeros. Each side's memory is allocated on first use.</summary>
    public ResidentArrayGeneric(long count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>())
            throw new NotSupportedException($"A resident array cannot hold {typeof(T)}, which contains references.");
        data = null;
        this.count = count;
        memory = new ResidentMemory(typeof(T), count, checked(count * sizeof(T)));
    }

    /// <summary>The number of elements.</summary>
    public long Count => count;

    /// <summary>The size in bytes.</summary>
    public long Size => count * sizeof(T);

    /// <summary>The host buffer, as it is: call <see cref="RefreshHost"/> and <see cref="RefreshDevice"/> around its use.</summary>
    public IntPtr HostPointer => memory.HostPointer;

    /// <summary>The device buffer, as it is. A buffer that is set here stays the caller's to free.</summary>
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

    ResidentMemory IResidentOwner.Memory => memory;

    /// <summary>One element. On the host, it is downloaded first if need be.</summary>
    public T this[int index]
    {
        get => this[(long)index];
        set => this[(long)index] = value;
    }

    /// <summary>One element. On the host, it is downloaded first if need be.</summary>
    public T this[long index]
    {
        get
        {
            if ((ulong)index >= (ulong)count) throw new IndexOutOfRangeException();
            if (KernelContext.InKernel) return data[index];
            T value = ((T*)memory.ForReading())[index];
            GC.KeepAlive(this);
            return value;
        }
        set
        {
            if ((ulong)index >= (ulong)count) throw new IndexOutOfRangeException();
            if (KernelContext.InKernel)
            {
                data[index] = value;
                return;
            }
            ((T*)memory.ForWriting())[index] = value;
            GC.KeepAlive(this);
        }
    }

    /// <summary>All elements, to read and write. On the host, the span is good until the array's next launch.</summary>
    public Span<T> AsSpan() => AsSpan(0, checked((int)count));

    /// <summary>Some elements, to read and write. On the host, the span is good until the array's next launch.</summary>
    public Span<T> AsSpan(long start, int length)
    {
        CheckRange(start, length);
        if (KernelContext.InKernel) return new Span<T>(data + start, length);
        return new Span<T>((T*)memory.ForWriting() + start, length);
    }

    /// <summary>All elements, to read. Unlike <see cref="AsSpan()"/>, it causes no upload at the next launch.</summary>
    public ReadOnlySpan<T> AsReadOnlySpan() => AsReadOnlySpan(0, checked((int)count));

    /// <summary>Some elements, to read.</summary>
    public ReadOnlySpan<T> AsReadOnlySpan(long start, int length)
    {
        CheckRange(start, length);
        if (KernelContext.InKernel) return new ReadOnlySpan<T>(data + start, length);
        return new ReadOnlySpan<T>((T*)memory.ForReading() + start, length);
    }

    /// <summary>Copies the device's elements to the host, unless the host's are known to be newer.</summary>
    public void RefreshHost() => memory.RefreshHost();

    /// <summary>Copies the host's elements to the device, unless the device's are known to be newer.</summary>
    public void RefreshDevice() => memory.RefreshDevice();

    /// <summary>Frees both buffers now, not at some later collection.</summary>
    public void Dispose()
    {
        memory.Dispose();
        GC.SuppressFinalize(this);
    }

    void CheckRange(long start, int length)
    {
        if (start < 0 || length < 0 || start > count - length) throw new ArgumentOutOfRangeException();
    }
}

/// <summary>A resident array of <see cref="float"/>.</summary>
public class FloatResidentArray(long count) : ResidentArrayGeneric<float>(count);

/// <summary>A resident array of <see cref="int"/>.</summary>
public class IntResidentArray(long count) : ResidentArrayGeneric<int>(count);

/// <summary>A resident array of <see cref="double"/>.</summary>
public class DoubleResidentArray(long count) : ResidentArrayGeneric<double>(count);
