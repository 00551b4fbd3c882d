using System.Runtime.InteropServices;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Mirrors the hyb_cuda functions of runtime.h.</summary>
internal static unsafe class NativeCuda
{
    [DllImport(Library)]
    internal static extern nint hyb_cuda_get_error_string(cudaError_t error);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_get_device_count(out int count);

    [DllImport(Library), SuppressGCTransition]
    internal static extern cudaError_t hyb_cuda_get_device(int* ordinal);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_set_device(int ordinal);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_get_device_properties(HybDeviceProperties* properties, int ordinal);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_device_synchronize();

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_device_set_cache_config(cudaFuncCache preference);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_get_last_error();

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_peek_at_last_error();

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_set_last_error(cudaError_t error);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_malloc(out nint address, long size);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_free(nint address);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_malloc_host(out nint address, long size);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_free_host(nint address);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_mem_get_info(out long free, out long total);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_memcpy(nint to, nint from, long size, cudaMemcpyKind kind);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_memcpy_async(nint to, nint from, long size, cudaMemcpyKind kind,
        nint stream);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_memset(nint address, int value, long size);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_memset_async(nint address, int value, long size, nint stream);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_stream_create(out nint stream);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_stream_synchronize(nint stream);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_stream_destroy(nint stream);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_event_create(out nint marker);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_event_record(nint marker, nint stream);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_event_synchronize(nint marker);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_event_elapsed_time(out float milliseconds, nint start, nint stop);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_event_destroy(nint marker);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_gl_register_buffer_object(uint buffer);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_gl_unregister_buffer_object(uint buffer);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_graphics_gl_register_buffer(out nint resource, uint buffer, uint flags);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_graphics_gl_register_image(out nint resource, uint image, uint target,
        uint flags);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_graphics_unregister_resource(nint resource);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_graphics_resource_set_map_flags(nint resource, uint flags);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_graphics_map_resources(int count, nint[] resources, nint stream);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_graphics_unmap_resources(int count, nint[] resources, nint stream);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_graphics_resource_get_mapped_pointer(out nint address, out size_t size,
        nint resource);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_graphics_sub_resource_get_mapped_array(out cudaArray_t array,
        nint resource, uint index, uint level);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_malloc_array(out cudaArray_t array, in cudaChannelFormatDesc format,
        long width, long height, uint flags);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_free_array(nint array);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_create_surface_object(out cudaSurfaceObject_t surface,
        cudaResourceType type, nint array);

    [DllImport(Library)]
    internal static extern cudaError_t hyb_cuda_destroy_surface_object(cudaSurfaceObject_t surface);
}
