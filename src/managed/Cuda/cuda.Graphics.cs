using System;
using static Hybridizer.Runtime.CUDAImports.NativeCuda;

#pragma warning disable CS8981 // Existing programs spell it in lower case.

namespace Hybridizer.Runtime.CUDAImports;

// OpenGL objects, arrays and surfaces. The stand-in device answers cudaErrorNotSupported.
public static partial class cuda
{
    /// <summary>Makes an OpenGL buffer known to CUDA, in the old way.</summary>
    public static cudaError_t GLRegisterBufferObject(uint buffer) =>
        hyb_cuda_gl_register_buffer_object(buffer);

    /// <summary>Undoes <see cref="GLRegisterBufferObject"/>.</summary>
    public static cudaError_t GLUnregisterBufferObject(uint buffer) =>
        hyb_cuda_gl_unregister_buffer_object(buffer);

    /// <summary>Makes a resource of a buffer of this thread's OpenGL context.</summary>
    public static cudaError_t GraphicsGLRegisterBuffer(out IntPtr resource, uint buffer, uint flags) =>
        hyb_cuda_graphics_gl_register_buffer(out resource, buffer, flags);

    /// <summary>Makes a resource of a texture or renderbuffer of this thread's OpenGL context.</summary>
    public static cudaError_t GraphicsGLRegisterImage(out IntPtr resource, uint image, uint target, uint flags) =>
        hyb_cuda_graphics_gl_register_image(out resource, image, target, flags);

    /// <summary>Frees a resource.</summary>
    public static cudaError_t GraphicsUnregisterResource(IntPtr resource) =>
        hyb_cuda_graphics_unregister_resource(resource);

    /// <summary>Says how kernels will use a resource, with a <see cref="cudaGraphicsMapFlags"/>.</summary>
    public static cudaError_t GraphicsResourceSetMapFlags(IntPtr resource, uint flags) =>
        hyb_cuda_graphics_resource_set_map_flags(resource, flags);

    /// <summary>Hands resources from OpenGL to CUDA.</summary>
    public static cudaError_t GraphicsMapResources(int count, IntPtr[] resources, cudaStream_t stream = default) =>
        hyb_cuda_graphics_map_resources(count, resources[..count], stream);

    /// <summary>Hands resources back to OpenGL.</summary>
    public static cudaError_t GraphicsUnmapResources(int count, IntPtr[] resources, cudaStream_t stream = default) =>
        hyb_cuda_graphics_unmap_resources(count, resources[..count], stream);

    /// <summary>Gives the device memory of a mapped buffer.</summary>
    public static cudaError_t GraphicsResourceGetMappedPointer(out IntPtr address, out size_t size, IntPtr resource) =>
        hyb_cuda_graphics_resource_get_mapped_pointer(out address, out size, resource);

    /// <summary>Gives the array of a mapped image.</summary>
    public static cudaError_t GraphicsSubResourceGetMappedArray(out cudaArray_t array, IntPtr resource, uint index,
        uint mipLevel) =>
        hyb_cuda_graphics_sub_resource_get_mapped_array(out array, resource, index, mipLevel);

    /// <summary>Allocates an array. For a surface, the flags are 2.</summary>
    public static cudaError_t MallocArray(out cudaArray_t array, ref cudaChannelFormatDesc format, size_t width,
        size_t height = default, uint flags = 0) =>
        hyb_cuda_malloc_array(out array, format, (long)width, (long)height, flags);

    /// <summary>Frees what <see cref="MallocArray"/> gave.</summary>
    public static cudaError_t FreeArray(cudaArray_t array) =>
        hyb_cuda_free_array(array);

    /// <summary>Makes a surface, through which kernels read and write an array.</summary>
    public static cudaError_t CreateSurfaceObject(out cudaSurfaceObject_t surface, ref cudaResourceDesc resource) =>
        hyb_cuda_create_surface_object(out surface, resource.resType, resource.arrayStruct);

    /// <summary>Frees a surface.</summary>
    public static cudaError_t DestroySurfaceObject(cudaSurfaceObject_t surface) =>
        hyb_cuda_destroy_surface_object(surface);
}
