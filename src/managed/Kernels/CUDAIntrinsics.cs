using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Barriers and fences, with CUDA's meaning on every flavor.</summary>
public static class CUDAIntrinsics
{
    /// <summary>Waits for every thread of the block. A direct call does nothing.</summary>
    public static void __syncthreads() { }

    /// <summary>Makes this thread's earlier writes visible to all threads before its later ones.</summary>
    public static void __threadfence() => Interlocked.MemoryBarrier();

    /// <summary>The same as <see cref="__syncthreads"/>.</summary>
    public static void SyncThreads() => __syncthreads();
}

/// <summary>Another spelling of the block barrier.</summary>
public static class ThreadFunctions
{
    /// <summary>The same as <see cref="CUDAIntrinsics.__syncthreads"/>.</summary>
    public static void SyncThreads() => CUDAIntrinsics.__syncthreads();
}
