using System;
using System.Runtime.ConstrainedExecution;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Native bytes that grow at their end. Growing may move them, so users hold offsets.</summary>
internal sealed unsafe class NativeBlock : CriticalFinalizerObject, IDisposable
{
    const int Alignment = 64, LargeBytes = 4 << 20, AdviseHugePages = 14;

    byte* allocation;

    // It runs after the ordinary finalisers: when a plug-in is collected, that of a kept graph still needs its blocks.
    ~NativeBlock() => NativeMemory.Free(allocation);

    internal byte* Start { get; private set; }

    internal long Size { get; private set; }

    /// <summary>The size up to which it does not move.</summary>
    internal long Capacity { get; private set; }

    /// <summary>Adds zeroed bytes at a multiple of <paramref name="alignment"/>, and returns their offset.</summary>
    internal long Append(long size, int alignment)
    {
        long end = Size, offset = (end + alignment - 1) & -(long)alignment;
        Resize(offset + size);
        NativeMemory.Clear(Start + end, (nuint)(Size - end));
        return offset;
    }

    /// <summary>New bytes have no particular value.</summary>
    internal void Resize(long size)
    {
        if (size > Capacity || Start is null) Reserve(size);
        Size = size;
    }

    // AlignedRealloc always copies, where Realloc gives the pages of a large block new addresses.
    internal void Reserve(long size)
    {
        if (size <= Capacity && Start is not null) return;
        long grown = Math.Max(size + 1024, Capacity * 2), skipped = Start - allocation;
        allocation = (byte*)NativeMemory.Realloc(allocation, (nuint)(grown + Alignment));
        Start = (byte*)(((long)allocation + Alignment - 1) & -Alignment);
        if (Start != allocation + skipped) NativeMemory.Copy(allocation + skipped, Start, (nuint)Size);
        Capacity = grown;
        if (grown >= LargeBytes && OperatingSystem.IsLinux()) AskForHugePages();
    }

    // They save most of the page faults of fresh memory, and the TLB misses of random accesses.
    void AskForHugePages()
    {
        byte* first = (byte*)((long)allocation & -Environment.SystemPageSize);
        _ = madvise(first, (nuint)(allocation + Capacity + Alignment - first), AdviseHugePages);
    }

    [DllImport("libc")]
    static extern int madvise(void* start, nuint size, int advice);

    /// <summary>It is empty afterwards, and can be used again.</summary>
    public void Dispose()
    {
        NativeMemory.Free(allocation);
        Start = allocation = null;
        Size = Capacity = 0;
    }
}
