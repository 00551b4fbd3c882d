using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Hybridizer.Runtime.CUDAImports.NativeCuda;

#pragma warning disable CS8981 // Existing programs spell it in lower case.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Calls of the CUDA runtime API, without their <c>cuda</c> prefix. Without a GPU they serve one stand-in device, whose
/// memory is the host's. Those that wait throw the fault of a launch that did not.
/// </summary>
public static unsafe partial class cuda
{
    static readonly HandlePool Streams = new(hyb_cuda_stream_create, hyb_cuda_stream_destroy);
    static readonly HandlePool Events = new(hyb_cuda_event_create, hyb_cuda_event_destroy);

    /// <summary>Whether a real GPU is in use, not the stand-in.</summary>
    public static bool IsCudaAvailable() => RuntimePresence.IsPresent && NativeRuntime.hyb_device_is_stand_in() == 0;

    /// <summary>
    /// On an error, prints it with the caller's position and, if <paramref name="abort"/>, exits with its number.
    /// </summary>
    public static void ERROR_CHECK(cudaError_t err, bool abort = true, [CallerFilePath] string file = "",
        [CallerLineNumber] int line = 0)
    {
        if (err == cudaError_t.cudaSuccess) return;
        Console.Error.WriteLine($"{file}({line}): {err}: {GetErrorString(err)}");
        if (abort) Environment.Exit((int)err);
    }

    /// <summary>Describes an error.</summary>
    public static string GetErrorString(cudaError_t err) => Marshal.PtrToStringUTF8(hyb_cuda_get_error_string(err))!;

    /// <summary>The last error of this thread's calls to this class, which it then forgets.</summary>
    public static cudaError_t GetLastError() => RuntimePresence.IsPresent ? hyb_cuda_get_last_error() : default;

    /// <summary>The last error of this thread's calls to this class.</summary>
    public static cudaError_t GetPeekAtLastError() =>
        RuntimePresence.IsPresent ? hyb_cuda_peek_at_last_error() : default;

    /// <summary>Counts the devices.</summary>
    public static cudaError_t GetDeviceCount(out int count)
    {
        Warmup.Start();
        count = 1;
        return RuntimePresence.IsPresent ? hyb_cuda_get_device_count(out count) : default;
    }

    /// <summary>Gives this thread's device.</summary>
    public static cudaError_t GetDevice(out int device)
    {
        device = DeviceScope.Current;
        return cudaError_t.cudaSuccess;
    }

    /// <summary>Chooses this thread's device, for launches too.</summary>
    public static cudaError_t SetDevice(int device)
    {
        Warmup.Start();
        return RuntimePresence.IsPresent ? hyb_cuda_set_device(device) : CheckOnlyDevice(device);
    }

    /// <summary>Describes a device.</summary>
    public static cudaError_t GetDeviceProperties(out cudaDeviceProp properties, int device)
    {
        Warmup.Start();
        if (!RuntimePresence.IsPresent)
        {
            properties = new()
            {
                name = ".NET".ToCharArray(),
                multiProcessorCount = Environment.ProcessorCount,
                warpSize = 32,
                maxThreadsPerBlock = 1024,
            };
            return CheckOnlyDevice(device);
        }
        HybDeviceProperties native = default;
        cudaError_t result = hyb_cuda_get_device_properties(&native, device);
        properties = native.ToPublic();
        return result;
    }

    /// <summary>Waits for all work on the device.</summary>
    public static cudaError_t DeviceSynchronize() =>
        RuntimePresence.IsPresent ? Waited(hyb_cuda_device_synchronize()) : default;

    /// <summary>Divides on-chip memory between shared memory and cache.</summary>
    public static cudaError_t DeviceSetCacheConfig(cudaFuncCache preference) =>
        hyb_cuda_device_set_cache_config(preference);

    /// <summary>Allocates device memory.</summary>
    public static cudaError_t Malloc(out IntPtr address, size_t size) =>
        Allocations.Note(hyb_cuda_malloc(out address, (long)size), address, (long)size);

    /// <inheritdoc cref="Malloc(out IntPtr, size_t)"/>
    public static cudaError_t Malloc(void** address, size_t size) => Malloc(out *(IntPtr*)address, size);

    /// <summary>Frees device memory.</summary>
    public static cudaError_t Free(IntPtr address) => Allocations.Free(hyb_cuda_free, address);

    /// <inheritdoc cref="Free(IntPtr)"/>
    public static cudaError_t Free(void* address) => Free((IntPtr)address);

    /// <summary>Allocates page-locked host memory.</summary>
    public static cudaError_t MallocHost(out IntPtr address, size_t size) =>
        Allocations.Note(hyb_cuda_malloc_host(out address, (long)size), address, (long)size);

    /// <summary>Allocates page-locked host memory, or throws.</summary>
    public static IntPtr MallocHost(size_t size) =>
        MallocHost(out IntPtr address, size) is var result and not cudaError_t.cudaSuccess
        ? throw new OutOfMemoryException($"Allocating {size} page-locked bytes failed: {GetErrorString(result)}")
        : address;

    /// <summary>Frees page-locked host memory.</summary>
    public static cudaError_t FreeHost(IntPtr address) => Allocations.Free(hyb_cuda_free_host, address);

    /// <summary>Gives the device's free and total bytes.</summary>
    public static cudaError_t MemGetInfo(out long free, out long total) => hyb_cuda_mem_get_info(out free, out total);

    /// <inheritdoc cref="MemGetInfo(out long, out long)"/>
    public static cudaError_t MemGetInfo(out size_t free, out size_t total)
    {
        cudaError_t result = MemGetInfo(out long freeBytes, out long totalBytes);
        (free, total) = (freeBytes, totalBytes);
        return result;
    }

    /// <summary>Copies, and waits.</summary>
    public static cudaError_t Memcpy(IntPtr dest, IntPtr src, size_t size, cudaMemcpyKind kind) =>
        Waited(hyb_cuda_memcpy(dest, src, (long)size, kind));

    /// <inheritdoc cref="Memcpy(IntPtr, IntPtr, size_t, cudaMemcpyKind)"/>
    public static cudaError_t Memcpy(void* dest, void* src, size_t size, cudaMemcpyKind kind) =>
        Memcpy((IntPtr)dest, (IntPtr)src, size, kind);

    /// <summary>Queues a copy.</summary>
    public static cudaError_t MemcpyAsync(IntPtr dest, IntPtr src, size_t size, cudaMemcpyKind kind,
        cudaStream_t stream = default) =>
        hyb_cuda_memcpy_async(dest, src, (long)size, kind, stream);

    /// <inheritdoc cref="MemcpyAsync(IntPtr, IntPtr, size_t, cudaMemcpyKind, cudaStream_t)"/>
    public static cudaError_t MemcpyAsync(void* dest, void* src, size_t size, cudaMemcpyKind kind,
        cudaStream_t stream = default) =>
        MemcpyAsync((IntPtr)dest, (IntPtr)src, size, kind, stream);

    /// <summary>Fills device memory with a byte.</summary>
    public static cudaError_t Memset(IntPtr address, int value, size_t size) =>
        hyb_cuda_memset(address, value, (long)size);

    /// <summary>Queues a fill of device memory with a byte.</summary>
    public static cudaError_t MemsetAsync(IntPtr address, int value, size_t size, cudaStream_t stream = default) =>
        hyb_cuda_memset_async(address, value, (long)size, stream);

    /// <inheritdoc cref="MemsetAsync(IntPtr, int, size_t, cudaStream_t)"/>
    public static cudaError_t MemsetAsync(void* address, int value, size_t size, cudaStream_t stream = default) =>
        MemsetAsync((IntPtr)address, value, size, stream);

    /// <summary>Makes a stream.</summary>
    public static cudaError_t StreamCreate(out cudaStream_t stream)
    {
        cudaError_t result = Streams.Create(out nint handle);
        stream = new(handle);
        return result;
    }

    /// <summary>Waits for a stream's work.</summary>
    public static cudaError_t StreamSynchronize(cudaStream_t stream) => Waited(hyb_cuda_stream_synchronize(stream));

    /// <summary>Gives up a stream.</summary>
    public static cudaError_t StreamDestroy(cudaStream_t stream) => Streams.Destroy(stream);

    /// <summary>Makes an event.</summary>
    public static cudaError_t EventCreate(out cudaEvent_t evt)
    {
        cudaError_t result = Events.Create(out nint handle);
        evt = new(handle);
        return result;
    }

    /// <summary>Puts an event at the end of a stream.</summary>
    public static cudaError_t EventRecord(cudaEvent_t evt, cudaStream_t stream = default) =>
        hyb_cuda_event_record(evt, stream);

    /// <summary>Waits for an event.</summary>
    public static cudaError_t EventSynchronize(cudaEvent_t evt) => Waited(hyb_cuda_event_synchronize(evt));

    /// <summary>Gives the milliseconds between two events.</summary>
    public static cudaError_t EventElapsedTime(out float ms, cudaEvent_t start, cudaEvent_t stop) =>
        hyb_cuda_event_elapsed_time(out ms, start, stop);

    /// <summary>Gives up an event.</summary>
    public static cudaError_t EventDestroy(cudaEvent_t evt) => Events.Destroy(evt);

    static cudaError_t CheckOnlyDevice(int device) => device == 0 ? default : cudaError_t.cudaErrorInvalidDevice;

    static cudaError_t Waited(cudaError_t result)
    {
        Faults.ThrowIfDeferred();
        return result;
    }
}

/// <summary>Other spellings of calls of the <see cref="cuda"/> class.</summary>
public static class CudaRuntimeHelpers
{
    /// <inheritdoc cref="cuda.EventRecord"/>
    public static cudaError_t cudaEventRecord(cudaEvent_t evt, cudaStream_t stream = default) =>
        cuda.EventRecord(evt, stream);

    /// <inheritdoc cref="cuda.EventSynchronize"/>
    public static cudaError_t cudaEventSynchronize(cudaEvent_t evt) => cuda.EventSynchronize(evt);
}

/// <summary>Kept for existing programs.</summary>
public static class CudaMarshaler
{
    /// <summary>Has no effect: the objects of a launch always travel in one allocation.</summary>
    public static void changeAggregation(bool aggregate) { }
}
