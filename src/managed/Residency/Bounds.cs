using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The checks of resident arrays and their views.</summary>
internal static class Bounds
{
    internal static void CheckIndex(int index, int length, int dimension = -1)
    {
        if ((uint)index >= (uint)length) throw new IndexOutOfRangeException();
    }

    internal static void CheckRange(long start, long count, long length)
    {
        if (start < 0 || count < 0 || start > length - count) throw new ArgumentOutOfRangeException();
    }

    internal static void CheckShape(int planes, int rows, int columns, long length)
    {
        if ((planes | rows | columns) < 0 || checked((long)planes * rows * columns) != length) throw new ArgumentException();
    }

    internal static (int Start, int Count) Resolve(Range range, int length)
    {
        int start = range.Start.GetOffset(length);
        return (start, range.End.GetOffset(length) - start);
    }
}
