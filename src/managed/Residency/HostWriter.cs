using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Tells where a thread is about to store an element, so that an upload on another thread cannot miss the store. The
/// thread names the buffer and then tests that no upload runs; an upload says that it runs and then reads the names.
/// Stores are many and uploads slow, so the upload pays for the fence that both need.
/// </summary>
internal sealed class HostWriter
{
    static readonly ConditionalWeakTable<HostWriter, object?> All = [];

    [ThreadStatic]
    static HostWriter? current;

    internal volatile nint Target;

    internal static HostWriter Current => current ?? Register();

    internal static void AwaitStores(nint target)
    {
        bool isFenced = false;
        foreach (var (writer, _) in All)
        {
            if (writer == current) continue;
            if (!isFenced) Interlocked.MemoryBarrierProcessWide();
            isFenced = true;
            while (writer.Target == target) Thread.Yield();
        }
    }

    static HostWriter Register()
    {
        All.Add(current = new HostWriter(), null);
        Interlocked.MemoryBarrier();
        return current;
    }
}
