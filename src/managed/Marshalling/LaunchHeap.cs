using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The memory in which a launch made its objects, from its end until the results are stored, and the host's object for
/// each address in it. A GPU's heap is downloaded a page at a time, and only where it is read.
/// </summary>
internal sealed unsafe class LaunchHeap(bool isOnGpu, int device) : IDisposable
{
    // Every allocation starts at a multiple of the granule.
    const int PageBytes = 1 << 17, Granule = 16;

    readonly Dictionary<long, Page> pages = [];
    readonly List<nint> downloads = [];

    HybHeap* native;
    long[]? starts, ends;
    Page? lastPage;

    /// <summary>A part of a contiguous region of the heap.</summary>
    internal sealed class Page(long start, long end, long regionEnd, byte* bytes)
    {
        readonly object?[] made = new object?[(end - start + Granule - 1) / Granule];

        internal readonly long Start = start, End = end;
        internal readonly byte* Bytes = bytes;

        internal ref object? MadeAt(long address) => ref made[(ulong)(address - Start) / Granule];

        internal void Require(long address, long size)
        {
            if ((ulong)size > (ulong)(regionEnd - address)) throw Damage();
        }
    }

    /// <summary>Asks the runtime to keep the heap of this launch until the result is disposed.</summary>
    internal static LaunchHeap Open(bool isOnGpu, ref HybLaunch launch)
    {
        var heap = new LaunchHeap(isOnGpu, isOnGpu ? DeviceScope.Current : 0);
        launch.Heap = heap.native = (HybHeap*)NativeMemory.AllocZeroed((nuint)sizeof(HybHeap));
        return heap;
    }

    public void Dispose()
    {
        if (native is null) return;
        foreach (nint download in downloads) NativeMemory.Free((void*)download);
        NativeRuntime.hyb_heap_release(native);
        NativeMemory.Free(native);
        native = null;
    }

    /// <summary>Null for an address outside the heap.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Page? Find(long address) =>
        lastPage is { } page && address >= page.Start && address < page.End ? page : Search(address);

    /// <summary>Bytes that start in the page. The result lasts as long as this object.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal byte* Read(Page page, long address, long size)
    {
        page.Require(address, size);
        return address + size <= page.End ? page.Bytes + (address - page.Start) : Fetch(address, size);
    }

    /// <summary>A large array goes straight to its place.</summary>
    internal void Copy(Page page, long address, ref byte to, long size)
    {
        if (address + size <= page.End) ClrMemory.Copy(ref to, ref *Read(page, address, size), size);
        else fixed (byte* target = &to) Copy(address, target, size);
    }

    /// <summary>False for an address that leads nowhere, as one into an earlier launch's heap may.</summary>
    internal bool MayBeConstant(long address)
    {
        using DeviceScope scope = isOnGpu ? new DeviceScope(device) : default;
        return NativeRuntime.hyb_may_be_constant(address, isOnGpu ? 1 : 0) != 0;
    }

    /// <summary>This and the next take the heap and constants.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    internal void Copy(long address, void* to, long size)
    {
        if (!isOnGpu)
        {
            NativeMemory.Copy((void*)address, to, (nuint)size);
            return;
        }
        using var scope = new DeviceScope(device);
        cudaError_t error =
            NativeCuda.hyb_cuda_memcpy((nint)to, (nint)address, size, cudaMemcpyKind.cudaMemcpyDeviceToHost);
        if (error != cudaError_t.cudaSuccess) throw new InvalidOperationException($"its download failed with {error}");
    }

    internal int ReadInt32(long address)
    {
        int value;
        Copy(address, &value, sizeof(int));
        return value;
    }

    internal static InvalidOperationException Damage() =>
        new("the reference is damaged, as by threads that assign one variable at the same time");

    // Inlined, its native calls would be prepared for every object.
    [MethodImpl(MethodImplOptions.NoInlining)]
    byte* Fetch(long address, long size)
    {
        if (!isOnGpu) return (byte*)address;
        void* copy = NativeMemory.Alloc((nuint)size);
        downloads.Add((nint)copy);
        Copy(address, copy, size);
        return (byte*)copy;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    Page? Search(long address)
    {
        if (native is null) return null;
        if (starts is null) ListRegions();
        int region = Array.BinarySearch(starts!, address);
        if (region < 0) region = ~region - 1;
        if (region < 0 || address >= ends![region]) return null;

        long start = address - (address - starts![region]) % PageBytes;
        if (pages.TryGetValue(start, out Page? page)) return lastPage = page;
        long end = Math.Min(start + PageBytes, ends[region]);
        return lastPage = pages[start] = new Page(start, end, ends[region], Fetch(start, end - start));
    }

    void ListRegions()
    {
        List<long> firsts = [native->Start], lasts = [native->Start + native->Size];
        for (HybHeapBlock* block = native->Blocks; block is not null; block = block->Next)
        {
            firsts.Add((long)(block + 1));
            lasts.Add((long)(block + 1) + block->Size);
        }
        (starts, ends) = ([.. firsts], [.. lasts]);
        Array.Sort(starts, ends);
    }
}
