using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Zeros on the collector's heap that never move. Unlike native memory, they live as long as a span or a ref points
/// into them.
/// </summary>
internal sealed unsafe class PinnedBlock
{
    const int Alignment = 64, PageSize = 1 << 15;

    // An array has fewer than 2^31 elements, so the largest blocks have larger ones.
    [StructLayout(LayoutKind.Sequential, Size = PageSize)]
    struct Page;

    readonly Array array;
    readonly nint padding;

    internal PinnedBlock(long size)
    {
        array = size <= Array.MaxLength - Alignment
            ? GC.AllocateArray<byte>((int)size + Alignment, pinned: true)
            : GC.AllocateArray<Page>((int)Math.Min(size / PageSize + 2, int.MaxValue), pinned: true);
        padding = -(nint)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(array)) & (Alignment - 1);
    }

    internal ref byte Start => ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(array), padding);
}
