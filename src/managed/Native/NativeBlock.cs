using System;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Native bytes that grow at their end. Growing may move them, so users hold offsets.</summary>
internal sealed unsafe class NativeBlock : IDisposable
{
    const int Alignment = 64;

    long capacity;

    ~NativeBlock() => NativeMemory.AlignedFree(Start);

    internal byte* Start { get; private set; }

    internal long Size { get; private set; }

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
        if (size > capacity || Start is null)
        {
            long grown = Math.Max(size + 1024, capacity * 2);
            Start = (byte*)NativeMemory.AlignedRealloc(Start, (nuint)grown, Alignment);
            capacity = grown;
        }
        Size = size;
    }

    public void Dispose()
    {
        NativeMemory.AlignedFree(Start);
        Start = null;
        Size = capacity = 0;
        GC.SuppressFinalize(this);
    }
}
