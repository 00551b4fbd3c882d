using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Makes a GPU this thread's until it is disposed. The default value changes nothing.</summary>
internal readonly struct DeviceScope : IDisposable
{
    readonly bool isEntered;
    readonly int previous;

    internal DeviceScope(int device)
    {
        if (device == 0 && !RuntimePresence.IsPresent) return;
        previous = NativeRuntime.hyb_exchange_device(device);
        isEntered = true;
        if (previous >= 0) return;
        NativeCuda.hyb_cuda_get_device_count(out int count);
        throw new ArgumentOutOfRangeException(nameof(device), device, $"The devices are numbered 0 to {count - 1}.");
    }

    internal static int Current => RuntimePresence.IsPresent ? ReadCurrent() : 0;

    public void Dispose()
    {
        if (isEntered) Leave(previous);
    }

    // .NET binds a native call without a GC transition when it compiles the caller, taken or not.
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    static unsafe int ReadCurrent()
    {
        int device;
        NativeCuda.hyb_cuda_get_device(&device);
        return device;
    }

    // Inlined, a native call is prepared by every caller, even one that does not make it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Leave(int previous) => NativeRuntime.hyb_exchange_device(previous);
}
