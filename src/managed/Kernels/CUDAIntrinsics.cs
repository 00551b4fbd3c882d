using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Barriers, fences and atomic operations, with CUDA's meaning on every flavor.</summary>
public static partial class CUDAIntrinsics
{
    /// <summary>Waits for every thread of the block. A direct call does nothing.</summary>
    public static void __syncthreads() { }

    /// <summary>Makes this thread's earlier writes visible to all threads before its later ones.</summary>
    public static void __threadfence() => Interlocked.MemoryBarrier();

    /// <summary>Adds atomically, and returns the value from before.</summary>
    public static int AtomicAdd(ref int value, int delta) => Interlocked.Add(ref value, delta) - delta;

    /// <inheritdoc cref="AtomicAdd(ref int, int)"/>
    public static uint AtomicAdd(ref uint value, uint delta) => Interlocked.Add(ref value, delta) - delta;

    /// <inheritdoc cref="AtomicAdd(ref int, int)"/>
    public static long AtomicAdd(ref long value, long delta) => Interlocked.Add(ref value, delta) - delta;

    /// <inheritdoc cref="AtomicAdd(ref int, int)"/>
    public static ulong AtomicAdd(ref ulong value, ulong delta) => Interlocked.Add(ref value, delta) - delta;

    /// <inheritdoc cref="AtomicAdd(ref int, int)"/>
    public static float AtomicAdd(ref float value, float delta)
    {
        float before = 0;
        AtomicExpr.apply(ref value, delta, (old, amount) => (before = old) + amount);
        return before;
    }

    /// <inheritdoc cref="AtomicAdd(ref int, int)"/>
    public static double AtomicAdd(ref double value, double delta)
    {
        double before = 0;
        AtomicExpr.apply(ref value, delta, (old, amount) => (before = old) + amount);
        return before;
    }
}

/// <summary>Another spelling of the block barrier.</summary>
public static class ThreadFunctions
{
    /// <summary>The same as <see cref="CUDAIntrinsics.__syncthreads"/>.</summary>
    public static void SyncThreads() => CUDAIntrinsics.__syncthreads();
}
