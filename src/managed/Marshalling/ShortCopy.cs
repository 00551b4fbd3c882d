using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Most copies are of a few fields, which two overlapping moves do in less time than a call takes.</summary>
internal static unsafe class ShortCopy
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static void Run(ref byte to, ref byte from, long size)
    {
        if (size is < 4 or > 32) Unsafe.CopyBlockUnaligned(ref to, ref from, (uint)size);
        else if (size >= 16) MoveEnds<Vector128<byte>>(ref to, ref from, (nint)size);
        else if (size >= 8) MoveEnds<long>(ref to, ref from, (nint)size);
        else MoveEnds<int>(ref to, ref from, (nint)size);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static void MoveEnds<T>(ref byte to, ref byte from, nint size) where T : unmanaged
    {
        Unsafe.WriteUnaligned(ref to, Unsafe.ReadUnaligned<T>(ref from));
        size -= sizeof(T);
        Unsafe.WriteUnaligned(ref Unsafe.Add(ref to, size), Unsafe.ReadUnaligned<T>(ref Unsafe.Add(ref from, size)));
    }
}
