using System;
using System.Collections.Concurrent;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What the <see cref="cuda"/> class has allocated, so that nothing is freed twice or in use.</summary>
internal static class Allocations
{
    static readonly ConcurrentDictionary<nint, long> Sizes = new();

    internal static cudaError_t Note(cudaError_t result, nint address, long size)
    {
        if (address != 0) Sizes[address] = size;
        return result;
    }

    internal static cudaError_t Free(Func<nint, cudaError_t> free, nint address)
    {
        if (Sizes.TryGetValue(address, out long size)) ResidentMemory.Vacate(address, size);
        // The driver frees other libraries' memory too, and refuses what is none. The stand-in cannot tell.
        bool mayFree = address == 0 || Sizes.TryRemove(address, out _)
            || (cuda.IsCudaAvailable() && ResidentMemory.OwnerOf(address) is null);
        return mayFree ? free(address) : NativeCuda.hyb_cuda_set_last_error(cudaError_t.cudaErrorInvalidValue);
    }
}
