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
    int rows = 1, int rowStride = 0, int planes = 1, long planeStride = 0) where T : struct
{
    readonly ResidentArrayGeneric<T> array = array;
    readonly long offset = offset, planeStride = planeStride;
    readonly int columns = columns, rows = rows, rowStride = rowStride, planes = planes;

    long Count => (long)columns * rows * planes;

    /// <summary>From the first element to just past the last.</summary>
    long Reach => (planes - 1) * planeStride + (rows - 1L) * rowStride + columns;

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
        else if (!TryCopyOnGpu(null, target, null)) CopyThroughHost(target);
    }

    // An end with an address is the host's memory.
    bool TryCopyOnGpu(T* first, ResidentRegion<T> target, T* targetFirst) => ResidentMemory.TryCopyOnGpu(
        targetFirst is null ? target.array.Memory : null, target.PlaceAt(targetFirst),
        first is null ? array.Memory : null, PlaceAt(first), Extent);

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
            if (source.TryCopyOnGpu(host, this, null)) return;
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
                if (TryCopyOnGpu(null, target, host)) return;
            }
        }
        Move(ref array.Start(offset), target, ref first);
    }

    HybPlace PlaceAt(T* host) => new()
    {
        Resident = host is null ? array.Memory.Native : null,
        Start = host is null ? offset * sizeof(T) : (long)host,
        RowStride = (long)rowStride * sizeof(T),
        PlaneStride = planeStride * sizeof(T),
    };

    ref T At(ref T first, int plane, int row, int column) =>
        ref Unsafe.Add(ref first, (nint)(plane * planeStride + (long)row * rowStride + column));

    Span<T> Row(ref T first, int plane, int row) => MemoryMarshal.CreateSpan(ref At(ref first, plane, row, 0), columns);

    // Here and below, a kernel has plain loops, which a GPU's threads can share: best without a loop over one plane.
    void Fill(ref T first, T value)
    {
        if (planes == 1) FillPlane(ref first, value);
        else for (int plane = 0; plane < planes; plane++) FillPlane(ref At(ref first, plane, 0, 0), value);
    }

    void FillPlane(ref T first, T value)
    {
        for (int row = 0; row < rows; row++)
        {
            if (!KernelContext.InKernel) Row(ref first, 0, row).Fill(value);
            else for (int column = 0; column < columns; column++) At(ref first, 0, row, column) = value;
        }
    }

    // As with spans, the two may overlap.
    void Move(ref T first, ResidentRegion<T> target, ref T targetFirst)
    {
        bool overlaps = Unsafe.IsAddressLessThan(ref first, ref Unsafe.Add(ref targetFirst, (nint)target.Reach))
            && Unsafe.IsAddressLessThan(ref targetFirst, ref Unsafe.Add(ref first, (nint)Reach));
        bool isSkewed = (rows > 1 && rowStride != target.rowStride)
            || (planes > 1 && planeStride != target.planeStride);
        if (overlaps && isSkewed)
        {
            if (KernelContext.InKernel)
                throw new NotSupportedException("In a kernel, views that overlap must have the same strides.");
            ref T buffer = ref NewBuffer();
            Move(ref first, Dense, ref buffer);
            Dense.Move(ref buffer, target, ref targetFirst);
            return;
        }
        if (overlaps && Unsafe.IsAddressLessThan(ref first, ref targetFirst))
        {
            for (int plane = planes - 1; plane >= 0; plane--)
            {
                for (int row = rows - 1; row >= 0; row--)
                    Row(ref first, plane, row).CopyTo(target.Row(ref targetFirst, plane, row));
            }
        }
        else if (planes == 1)
        {
            MovePlane(ref first, target, ref targetFirst);
        }
        else
        {
            for (int plane = 0; plane < planes; plane++)
                MovePlane(ref At(ref first, plane, 0, 0), target, ref target.At(ref targetFirst, plane, 0, 0));
        }
    }

    void MovePlane(ref T first, ResidentRegion<T> target, ref T targetFirst)
    {
        for (int row = 0; row < rows; row++)
        {
            if (!KernelContext.InKernel)
            {
                Row(ref first, 0, row).CopyTo(target.Row(ref targetFirst, 0, row));
                continue;
            }
            for (int column = 0; column < columns; column++)
                target.At(ref targetFirst, 0, row, column) = At(ref first, 0, row, column);
        }
    }
}
