using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

#pragma warning disable CS8500 // T holds no references: the array has checked it.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The elements of an array or of any view, for fills and copies. These are made on a GPU that has the newest bytes,
/// and else on the host.
/// </summary>
internal readonly unsafe struct ResidentRegion<T>(ResidentArrayGeneric<T> array, long offset, int columns,
    int rows = 1, long rowStride = 0, int planes = 1, long planeStride = 0) where T : struct
{
    readonly ResidentArrayGeneric<T> array = array;
    readonly long offset = offset, rowStride = rowStride, planeStride = planeStride;
    readonly int columns = columns, rows = rows, planes = planes;

    long Count => (long)columns * rows * planes;

    /// <summary>From the first element to just past the last.</summary>
    long Reach => (planes - 1) * planeStride + (rows - 1) * rowStride + columns;

    HybExtent Extent => new() { RowSize = (long)columns * sizeof(T), Rows = rows, Planes = planes };

    /// <summary>The same shape with no gaps, as a span holds it.</summary>
    ResidentRegion<T> Dense => new(null!, 0, columns, rows, columns, planes, (long)columns * rows);

    internal void Fill(T value)
    {
        if (Count == 0) return;
        if (KernelContext.InKernel)
        {
            Fill(ref array.Start(offset), value);
        }
        else if (!array.Memory.TryFillOnGpu(PlaceAt(null), Extent, &value, sizeof(T)))
        {
            using ResidentMemory.Stores stores = array.Memory.BeginStores();
            Fill(ref stores.At<T>(offset), value);
        }
    }

    internal void CopyFrom(ReadOnlySpan<T> source)
    {
        Bounds.CheckRoom(source.Length, Count);
        if (source.Length != Count) throw new ArgumentException("The source does not fill the destination.");
        if (Count > 0) CopyFrom(Dense, ref MemoryMarshal.GetReference(source));
    }

    internal void CopyTo(Span<T> destination)
    {
        Bounds.CheckRoom(Count, destination.Length);
        if (Count > 0) CopyTo(Dense, ref MemoryMarshal.GetReference(destination));
    }

    /// <summary>Into an array of any rank that has just as many elements.</summary>
    internal TArray CopyToNew<TArray>(TArray destination) where TArray : class
    {
        ref byte first = ref MemoryMarshal.GetArrayDataReference((Array)(object)destination);
        if (Count > 0) CopyTo(Dense, ref Unsafe.As<byte, T>(ref first));
        return destination;
    }

    internal void CopyTo(ResidentRegion<T> target)
    {
        if (columns != target.columns || rows != target.rows || planes != target.planes)
        {
            if (KernelContext.InKernel) throw new ArgumentException("The destination has another shape.");
            throw new ArgumentException($"The destination is {target.Shape}, but the source is {Shape}.");
        }
        if (Count == 0) return;
        if (KernelContext.InKernel) Move(ref array.Start(offset), target, ref target.array.Start(target.offset));
        else if (!ResidentMemory.TryCopyOnGpu(target.array.Memory, target.PlaceAt(null), array.Memory, PlaceAt(null), Extent))
            CopyThroughHost(target);
    }

    string Shape => planes == 1 ? $"{rows} x {columns}" : $"{planes} x {rows} x {columns}";

    void CopyThroughHost(ResidentRegion<T> target)
    {
        if (array.Status != ResidentArrayStatus.HostNeedsRefresh)
        {
            target.CopyFrom(this, ref array.Start(offset));
            return;
        }
        ref T part = ref NewBuffer();
        CopyTo(Dense, ref part);
        target.CopyFrom(Dense, ref part);
    }

    ref T NewBuffer() => ref Unsafe.As<byte, T>(ref new PinnedBlock(Count * sizeof(T)).Start);

    void CopyFrom(ResidentRegion<T> source, ref T first)
    {
        if (KernelContext.InKernel)
        {
            source.Move(ref first, this, ref array.Start(offset));
            return;
        }
        fixed (T* host = &first)
        {
            if (ResidentMemory.TryCopyOnGpu(array.Memory, PlaceAt(null), null, source.PlaceAt(host), Extent)) return;
        }
        using ResidentMemory.Stores stores = array.Memory.BeginStores();
        source.Move(ref first, this, ref stores.At<T>(offset));
    }

    void CopyTo(ResidentRegion<T> target, ref T first)
    {
        if (!KernelContext.InKernel)
        {
            fixed (T* host = &first)
            {
                if (ResidentMemory.TryCopyOnGpu(null, target.PlaceAt(host), array.Memory, PlaceAt(null), Extent)) return;
            }
        }
        Move(ref array.Start(offset), target, ref first);
    }

    HybPlace PlaceAt(T* host) => new()
    {
        Resident = host is null ? array.Memory.Native : null,
        Start = host is null ? offset * sizeof(T) : (long)host,
        RowStride = rowStride * sizeof(T),
        PlaneStride = planeStride * sizeof(T),
    };

    Span<T> Row(ref T first, int plane, int row) =>
        MemoryMarshal.CreateSpan(ref Unsafe.Add(ref first, (nint)(plane * planeStride + row * rowStride)), columns);

    void Fill(ref T first, T value)
    {
        for (int plane = 0; plane < planes; plane++)
        {
            for (int row = 0; row < rows; row++) Row(ref first, plane, row).Fill(value);
        }
    }

    // As with spans, the two may overlap.
    void Move(ref T first, ResidentRegion<T> target, ref T targetFirst)
    {
        bool overlaps = Unsafe.IsAddressLessThan(ref first, ref Unsafe.Add(ref targetFirst, (nint)target.Reach))
            && Unsafe.IsAddressLessThan(ref targetFirst, ref Unsafe.Add(ref first, (nint)Reach));
        if (overlaps && ((rows > 1 && rowStride != target.rowStride) || (planes > 1 && planeStride != target.planeStride)))
        {
            if (KernelContext.InKernel)
                throw new NotSupportedException("A kernel cannot copy between overlapping views with different strides.");
            ref T buffer = ref NewBuffer();
            Move(ref first, Dense, ref buffer);
            Dense.Move(ref buffer, target, ref targetFirst);
            return;
        }
        bool isBackward = overlaps && Unsafe.IsAddressLessThan(ref first, ref targetFirst);
        for (int i = 0; i < planes; i++)
        {
            for (int j = 0; j < rows; j++)
            {
                int plane = isBackward ? planes - 1 - i : i, row = isBackward ? rows - 1 - j : j;
                Row(ref first, plane, row).CopyTo(target.Row(ref targetFirst, plane, row));
            }
        }
    }
}
