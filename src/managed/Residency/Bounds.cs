using System;
using System.Diagnostics.CodeAnalysis;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The checks of resident arrays and their views. They are worded as a kernel's faults are.</summary>
internal static class Bounds
{
    const int NoDimension = -1;

    const string WrongShape = "The shape does not have as many elements as the array.";

    // As in hybridizer/fault.h.
    const int DimensionShift = 56;

    internal static void CheckIndex(int index, int length, int dimension = NoDimension) =>
        RequireIndex((uint)index < (uint)length, index, Limit(length, dimension));

    internal static void CheckIndex(long index, long length) =>
        RequireIndex((ulong)index < (ulong)length, index, length);

    internal static void CheckRange(long start, int count, long length, int dimension = NoDimension)
    {
        RequireBound((ulong)start <= (ulong)length, start, Limit(length, dimension));
        RequireBound(count >= 0 & start + count <= length, start + count, Limit(length, dimension));
    }

    internal static void CheckShape(int rows, int columns, long length)
    {
        if ((rows | columns) >= 0 && (long)rows * columns == length) return;
        if (KernelContext.InKernel) throw new ArgumentException(WrongShape);
        throw new ArgumentException($"A shape of {rows} x {columns} does not have {length} elements.");
    }

    internal static void CheckShape(int planes, int rows, int columns, long length)
    {
        long plane = (long)rows * columns;
        bool fits = (double)plane * planes < long.MaxValue;
        if ((planes | rows | columns) >= 0 && fits && planes * plane == length) return;
        if (KernelContext.InKernel) throw new ArgumentException(WrongShape);
        throw new ArgumentException($"A shape of {planes} x {rows} x {columns} does not have {length} elements.");
    }

    internal static void CheckRoom(long needed, long length)
    {
        if (needed <= length) return;
        if (KernelContext.InKernel) throw new ArgumentException("The destination is too short.");
        throw new ArgumentException($"The destination has {length} elements, too few for {needed}.");
    }

    internal static int ToLength(long count)
    {
        RequireFit(count <= int.MaxValue, count, int.MaxValue);
        return (int)count;
    }

    /// <summary>Null is empty on the host. In a kernel it faults: a test would hide the data from tuning.</summary>
    internal static bool IsAbsent([NotNullWhen(false)] object? array) => !KernelContext.InKernel && array is null;

    /// <summary>Unchecked: a slice checks the result.</summary>
    internal static int CountOf(Range range, int length) => range.End.GetOffset(length) - range.Start.GetOffset(length);

    static long Limit(long length, int dimension) => length + ((long)(dimension + 1) << DimensionShift);

    // The transcoder turns these three into checks, like those of an array's index.
    static void RequireIndex(bool holds, long index, long limit)
    {
        if (!holds) ThrowForIndex(index, limit);
    }

    static void RequireBound(bool holds, long bound, long limit)
    {
        if (!holds) ThrowForBound(bound, limit);
    }

    static void RequireFit(bool holds, long count, long most)
    {
        if (!holds) ThrowForCount(count, most);
    }

    [DoesNotReturn]
    static void ThrowForCount(long count, long most) =>
        throw new OverflowException($"The array has {count} elements, but a Length, span or slice has at most {most}.");

    [DoesNotReturn]
    static void ThrowForIndex(long index, long limit) =>
        throw new IndexOutOfRangeException($"Index {index} is outside {Describe(limit)}.");

    [DoesNotReturn]
    static void ThrowForBound(long bound, long limit) =>
        throw new ArgumentOutOfRangeException(null,
            $"A slice cannot start or end at {bound}, given {Describe(limit)}.");

    static string Describe(long limit) => $"the bounds of length {limit & ((1L << DimensionShift) - 1)}" +
        (limit >> DimensionShift is > 0 and var number ? $" in dimension {number - 1}" : "");
}
