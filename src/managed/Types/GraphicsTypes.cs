using System;
using System.Runtime.InteropServices;

#pragma warning disable CS1591 // The members have CUDA's and OpenGL's names and meanings.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Device memory that is laid out for textures and surfaces. The handle is the driver's own.</summary>
public struct cudaArray_t(IntPtr handle)
{
    public IntPtr arr = handle;

    public static implicit operator IntPtr(cudaArray_t array) => array.arr;
}

/// <summary>A kernel's view of a <see cref="cudaArray_t"/>, for intrinsics such as <c>surf2Dwrite</c>.</summary>
[IntrinsicType("cudaSurfaceObject_t")]
public readonly struct cudaSurfaceObject_t(ulong handle)
{
    readonly ulong handle = handle;

    public static explicit operator ulong(cudaSurfaceObject_t surface) => surface.handle;
}

/// <summary>What the channels of an array hold.</summary>
public enum cudaChannelFormatKind
{
    cudaChannelFormatKindSigned,
    cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone,
}

/// <summary>The bits of each channel of an array.</summary>
public struct cudaChannelFormatDesc
{
    public int x, y, z, w;
    public cudaChannelFormatKind f;
}

/// <summary>What a <see cref="cudaResourceDesc"/> describes. Only an array makes a surface.</summary>
public enum cudaResourceType
{
    cudaResourceTypeArray,
    cudaResourceTypeMipmappedArray,
    cudaResourceTypeLinear,
    cudaResourceTypePitch2D,
}

/// <summary>The memory behind a surface.</summary>
[StructLayout(LayoutKind.Explicit, Size = 64)]
public struct cudaResourceDesc
{
    [FieldOffset(0)] public cudaResourceType resType;
    [FieldOffset(8)] public cudaArray_t arrayStruct;
}

/// <summary>How kernels will use an OpenGL object.</summary>
[Flags]
public enum cudaGraphicsRegisterFlags : uint
{
    None = 0,
    ReadOnly = 1,
    WriteDiscard = 2,
    SurfaceLoadStore = 4,
    TextureGather = 8,
}

/// <summary>How kernels will use a resource while it is mapped.</summary>
public enum cudaGraphicsMapFlags : uint { None, ReadOnly, WriteDiscard }

/// <summary>The targets of OpenGL images that CUDA can register.</summary>
public enum GL_TEXTURE_MODE : uint
{
    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_3D = 0x806F,
    GL_TEXTURE_RECTANGLE = 0x84F5,
    GL_TEXTURE_CUBE_MAP = 0x8513,
    GL_TEXTURE_2D_ARRAY = 0x8C1A,
    GL_RENDERBUFFER = 0x8D41,
}
