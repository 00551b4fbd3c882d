using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Security;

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
    [DynamicSecurityMethod, MethodImpl(MethodImplOptions.NoInlining)]
    public static HybRunner Cuda(int device, string? dllName = null)
    {
        Assembly caller = Assembly.GetCallingAssembly();
        Warmup.Start();
        using var scope = new DeviceScope(device);
        return Warmup.WhileGpuOpens(() => new(Flavors.Cuda, dllName, caller) { ownDevice = device });
    }

    internal DeviceScope EnterDevice() => ownDevice is { } device ? new DeviceScope(device) : default;
}
