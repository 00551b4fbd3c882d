using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Memory that kernels watch, kept between launches since pinned memory is slow to allocate.</summary>
internal sealed unsafe class SpareWords : ConcurrentQueue<nint>
{
    internal SpareWords(bool isOnGpu) => Lifetime.WhenCollected(() =>
    {
        while (TryDequeue(out nint memory))
        {
            if (isOnGpu) NativeCuda.hyb_cuda_free_host(memory);
            else NativeMemory.Free((void*)memory);
        }
    });
}
