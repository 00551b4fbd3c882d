using System;
using System.Collections.Generic;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The streams, or the events, that the <see cref="cuda"/> class has made. A program can keep a copy of a handle that
/// it has destroyed, and the driver would follow it into freed memory. So none is freed: it serves the next request.
/// </summary>
internal sealed class HandlePool(HandlePool.Creator create, Func<nint, cudaError_t> destroy)
{
    internal delegate cudaError_t Creator(out nint handle);

    readonly Dictionary<nint, int> devices = [];
    readonly List<nint> idle = [];

    internal cudaError_t Create(out nint handle)
    {
        int device = DeviceScope.Current;
        lock (devices)
        {
            int index = idle.FindLastIndex(known => devices[known] == device);
            if (index >= 0)
            {
                handle = idle[index];
                idle.RemoveAt(index);
                return cudaError_t.cudaSuccess;
            }
            cudaError_t result = create(out handle);
            if (result == cudaError_t.cudaSuccess) devices[handle] = device;
            return result;
        }
    }

    /// <summary>Another library's handle is freed.</summary>
    internal cudaError_t Destroy(nint handle)
    {
        lock (devices)
        {
            if (!devices.ContainsKey(handle) && cuda.IsCudaAvailable()) return destroy(handle);
            if (!devices.ContainsKey(handle) || idle.Contains(handle))
                return NativeCuda.hyb_cuda_set_last_error(cudaError_t.cudaErrorInvalidResourceHandle);
            idle.Add(handle);
            return cudaError_t.cudaSuccess;
        }
    }
}
