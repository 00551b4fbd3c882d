using System;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// Kernels write and read a surface with CUDA's own vector types. The stand-in device says that it has none.
public class Surfaces : Case
{
    [IntrinsicFunction("surf2Dwrite")]
    static void Write(uchar4 pixel, cudaSurfaceObject_t surface, int byteOffset, int row) { }

    [IntrinsicFunction("surf2Dread")]
    static void Read(ref uchar4 pixel, cudaSurfaceObject_t surface, int byteOffset, int row) { }

    [EntryPoint]
    public static void Draw(cudaSurfaceObject_t surface) =>
        Parallel2D.For(0, 3, 0, 4, (x, y) => Write(new uchar4((byte)x, (byte)y, 7, 255), surface, 4 * x, y));

    [EntryPoint]
    public static void Fetch(cudaSurfaceObject_t surface, uchar4[] pixels) =>
        Parallel2D.For(0, 3, 0, 4, (x, y) => Read(ref pixels[4 * y + x], surface, 4 * x, y));

    public override unsafe void Check(HybRunner runner)
    {
        Expect.Same((64, 20), (sizeof(cudaResourceDesc), sizeof(cudaChannelFormatDesc)), "sizes");
        var format = new cudaChannelFormatDesc { f = cudaChannelFormatKind.cudaChannelFormatKindUnsigned };
        format.x = format.y = format.z = format.w = 8;
        var resource = new cudaResourceDesc { resType = cudaResourceType.cudaResourceTypeArray };
        cudaError_t allocated = cuda.MallocArray(out resource.arrayStruct, ref format, 4, 3, flags: 2);
        cudaError_t created = cuda.CreateSurfaceObject(out cudaSurfaceObject_t surface, ref resource);
        cudaError_t registered = cuda.GraphicsGLRegisterImage(out _, 1, (uint)GL_TEXTURE_MODE.GL_TEXTURE_2D,
            (uint)cudaGraphicsRegisterFlags.SurfaceLoadStore);
        Expect.True(registered != cudaError_t.cudaSuccess && registered == cuda.GetLastError(), "without OpenGL");
        if (!cuda.IsCudaAvailable())
        {
            foreach (cudaError_t result in new[] { allocated, created, registered })
                Expect.Same(cudaError_t.cudaErrorNotSupported, result, "on the stand-in");
            ClearErrors.Throws<InvalidOperationException>(() => runner.Bind(Draw)(surface), "surface");
            return;
        }

        Expect.Same((cudaError_t.cudaSuccess, cudaError_t.cudaSuccess), (allocated, created), "making a surface");
        var pixels = new uchar4[12];
        runner.Bind(Draw)(surface);
        runner.Bind(Fetch)(surface, pixels);
        Expect.Same([.. Enumerable.Range(0, 12).Select(i => new uchar4((byte)(i % 4), (byte)(i / 4), 7, 255))], pixels);
        Expect.Same((cudaError_t.cudaSuccess, cudaError_t.cudaSuccess),
            (cuda.DestroySurfaceObject(surface), cuda.FreeArray(resource.arrayStruct)), "freeing it");
    }
}
