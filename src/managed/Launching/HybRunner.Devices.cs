using System;

namespace Hybridizer.Runtime.CUDAImports;

// The GPU of a runner's launches.
public sealed partial class HybRunner
{
    int? ownDevice;

    /// <summary>The GPU that launches use: the runner's own if it has one, or else this thread's.</summary>
    public int Device => ownDevice ?? DeviceScope.Current;

    /// <summary>A runner for one GPU, whatever <see cref="cuda.SetDevice"/> says on the launching thread.</summary>
    /// <param name="device">From 0, below <see cref="cuda.GetDeviceCount"/>.</param>
    /// <param name="dllName">The satellite, absolute or relative to the program. By default, the program's own.</param>
    /// <exception cref="ArgumentOutOfRangeException">There is no such GPU.</exception>
    public static HybRunner Cuda(int device, string? dllName = null)
    {
        Warmup.Start();
        using var scope = new DeviceScope(device);
        return Warmup.WhileGpuOpens(() => new(Flavors.Cuda, dllName) { ownDevice = device });
    }

    internal DeviceScope EnterDevice() => ownDevice is { } device ? new DeviceScope(device) : default;
}

/// <summary>Makes a GPU this thread's until it is disposed. The default value changes nothing.</summary>
internal readonly struct DeviceScope : IDisposable
{
    readonly bool isEntered;
    readonly int previous;

    internal DeviceScope(int device)
    {
        previous = NativeRuntime.hyb_exchange_device(device);
        isEntered = true;
        if (previous >= 0) return;
        NativeCuda.hyb_cuda_get_device_count(out int count);
        throw new ArgumentOutOfRangeException(nameof(device), device, $"The devices are numbered 0 to {count - 1}.");
    }

    internal static unsafe int Current
    {
        get
        {
            int device;
            NativeCuda.hyb_cuda_get_device(&device);
            return device;
        }
    }

    public void Dispose()
    {
        if (isEntered) NativeRuntime.hyb_exchange_device(previous);
    }
}
