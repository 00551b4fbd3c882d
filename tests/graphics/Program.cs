using Hybridizer.Runtime.CUDAImports;

// Kernels change an OpenGL buffer and draw a texture, and OpenGL reads both back.
class Program
{
    const int Length = 1000, Width = 37, Height = 5, Frames = 3, Skipped = 77;

    [IntrinsicFunction("surf2Dwrite")]
    static void Write(uchar4 pixel, cudaSurfaceObject_t surface, int byteOffset, int row) { }

    [EntryPoint]
    public static void Advance(float[] positions, int count) => Parallel.For(0, count, i => positions[i] += i);

    [EntryPoint]
    public static void Draw(cudaSurfaceObject_t surface) => Parallel2D.For(0, Height, 0, Width,
        (x, y) => Write(new uchar4((byte)x, (byte)y, 7, 255), surface, sizeof(uint) * x, y));

    static bool ChangesBuffer(dynamic kernels)
    {
        uint buffer = OpenGl.MakeBuffer([.. Enumerable.Repeat(0.5f, Length)]);
        cuda.ERROR_CHECK(cuda.GLRegisterBufferObject(buffer));
        cuda.ERROR_CHECK(cuda.GLUnregisterBufferObject(buffer));
        cuda.ERROR_CHECK(cuda.GraphicsGLRegisterBuffer(out nint resource, buffer, 0));
        cuda.ERROR_CHECK(cuda.GraphicsResourceSetMapFlags(resource, (uint)cudaGraphicsMapFlags.None));
        for (int frame = 0; frame < Frames; frame++)
        {
            cuda.ERROR_CHECK(cuda.GraphicsMapResources(1, [resource], cudaStream_t.NO_STREAM));
            cuda.ERROR_CHECK(cuda.GraphicsResourceGetMappedPointer(out nint positions, out size_t size, resource));
            kernels.Advance(positions, (int)size / sizeof(float));
            cuda.ERROR_CHECK(cuda.GraphicsUnmapResources(1, [resource], cudaStream_t.NO_STREAM));
        }
        cuda.ERROR_CHECK(cuda.GraphicsUnregisterResource(resource));
        return OpenGl.ReadBuffer(buffer, Length)
            .SequenceEqual(Enumerable.Range(0, Length).Select(i => Frames * i + 0.5f));
    }

    static bool DrawsTexture(dynamic kernels)
    {
        const uint target = (uint)GL_TEXTURE_MODE.GL_TEXTURE_2D;
        uint texture = OpenGl.MakeTexture(target, Width, Height);
        cuda.ERROR_CHECK(cuda.GraphicsGLRegisterImage(out nint resource, texture, target,
            (uint)cudaGraphicsRegisterFlags.SurfaceLoadStore));
        cuda.ERROR_CHECK(cuda.GraphicsMapResources(1, [resource], cudaStream_t.NO_STREAM));
        var description = new cudaResourceDesc { resType = cudaResourceType.cudaResourceTypeArray };
        cuda.ERROR_CHECK(cuda.GraphicsSubResourceGetMappedArray(out description.arrayStruct, resource, 0, 0));
        cuda.ERROR_CHECK(cuda.CreateSurfaceObject(out cudaSurfaceObject_t surface, ref description));
        kernels.Draw(surface);
        cuda.ERROR_CHECK(cuda.DestroySurfaceObject(surface));
        cuda.ERROR_CHECK(cuda.GraphicsUnmapResources(1, [resource], cudaStream_t.NO_STREAM));
        cuda.ERROR_CHECK(cuda.GraphicsUnregisterResource(resource));
        return OpenGl.ReadTexture(texture, Width * Height).SequenceEqual(
            Enumerable.Range(0, Width * Height).Select(i => 0xFF070000 | (uint)(i / Width << 8 | i % Width)));
    }

    static int Main()
    {
        if (!OpenGl.Start())
        {
            Console.WriteLine("skipped: no OpenGL context through EGL on an NVIDIA GPU");
            return Skipped;
        }
        dynamic kernels = HybRunner.Cuda().Wrap(new Program());
        bool buffer = ChangesBuffer(kernels), texture = DrawsTexture(kernels);
        Console.WriteLine($"the buffer is right: {buffer}; the texture is right: {texture}");
        return buffer && texture ? 0 : 1;
    }
}
