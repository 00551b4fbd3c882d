using System.Runtime.InteropServices;

/// <summary>The few calls of EGL and OpenGL that make a context without a display, a buffer and a texture.</summary>
static unsafe class OpenGl
{
    const string Egl = "libEGL.so.1", Gl = "libOpenGL.so.0";
    const uint DevicePlatform = 0x313F, OpenGlApi = 0x30A2;
    const int Vendor = 0x3053;
    const uint DynamicDraw = 0x88E8, Rgba8 = 0x8058, Rgba = 0x1908, UnsignedByte = 0x1401;

    /// <summary>Makes a context current on this thread; false if EGL is missing or has no NVIDIA device.</summary>
    public static bool Start()
    {
        if (!NativeLibrary.TryLoad(Egl, out _) || !NativeLibrary.TryLoad(Gl, out _)) return false;
        var listDevices = (delegate* unmanaged<int, nint*, int*, uint>)eglGetProcAddress("eglQueryDevicesEXT");
        const int most = 16;
        nint* devices = stackalloc nint[most];
        int count = 0;
        if (listDevices is null || listDevices(most, devices, &count) == 0) return false;
        for (int index = 0; index < count; index++)
        {
            nint display = eglGetPlatformDisplay(DevicePlatform, devices[index], 0);
            if (!eglInitialize(display, 0, 0) || Marshal.PtrToStringUTF8(eglQueryString(display, Vendor)) != "NVIDIA")
                continue;
            nint context = eglBindAPI(OpenGlApi) ? eglCreateContext(display, 0, 0, 0) : 0;
            if (context != 0 && eglMakeCurrent(display, 0, 0, context)) return true;
        }
        return false;
    }

    public static uint MakeBuffer(float[] values)
    {
        glCreateBuffers(1, out uint buffer);
        glNamedBufferData(buffer, values.Length * sizeof(float), values, DynamicDraw);
        return buffer;
    }

    public static float[] ReadBuffer(uint buffer, int length)
    {
        var values = new float[length];
        glGetNamedBufferSubData(buffer, 0, length * sizeof(float), values);
        return values;
    }

    public static uint MakeTexture(uint target, int width, int height)
    {
        glCreateTextures(target, 1, out uint texture);
        glTextureStorage2D(texture, 1, Rgba8, width, height);
        return texture;
    }

    public static uint[] ReadTexture(uint texture, int pixelCount)
    {
        var pixels = new uint[pixelCount];
        glGetTextureImage(texture, 0, Rgba, UnsignedByte, pixelCount * sizeof(uint), pixels);
        return pixels;
    }

    [DllImport(Egl)] static extern nint eglGetProcAddress([MarshalAs(UnmanagedType.LPUTF8Str)] string name);
    [DllImport(Egl)] static extern nint eglGetPlatformDisplay(uint platform, nint device, nint attributes);
    [DllImport(Egl)] static extern bool eglInitialize(nint display, nint major, nint minor);
    [DllImport(Egl)] static extern nint eglQueryString(nint display, int name);
    [DllImport(Egl)] static extern bool eglBindAPI(uint api);
    [DllImport(Egl)] static extern nint eglCreateContext(nint display, nint config, nint shared, nint attributes);
    [DllImport(Egl)] static extern bool eglMakeCurrent(nint display, nint draw, nint read, nint context);

    [DllImport(Gl)] static extern void glCreateBuffers(int count, out uint buffer);
    [DllImport(Gl)] static extern void glNamedBufferData(uint buffer, nint size, float[] data, uint usage);
    [DllImport(Gl)] static extern void glGetNamedBufferSubData(uint buffer, nint offset, nint size, [Out] float[] data);
    [DllImport(Gl)] static extern void glCreateTextures(uint target, int count, out uint texture);
    [DllImport(Gl)] static extern void glTextureStorage2D(uint texture, int levels, uint format, int width, int height);

    [DllImport(Gl)]
    static extern void glGetTextureImage(uint texture, int level, uint format, uint type, int size,
        [Out] uint[] pixels);
}
