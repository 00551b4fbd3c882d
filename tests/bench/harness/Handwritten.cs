using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>One of the libraries that are built from handwritten/.</summary>
public sealed unsafe class Handwritten(string name)
{
    public static readonly Handwritten Cuda = new("cuda"), OpenMP = new("openmp"), Ispc = new("ispc");

    readonly string path = Path.Join(AppContext.BaseDirectory, $"libhandwritten_{name}.so");

    /// <summary>As in call.h.</summary>
    struct Call
    {
        public int Size;
        public IntPtr Stream;
        public Addresses Arrays;
    }

    [InlineArray(8)]
    struct Addresses
    {
        IntPtr first;
    }

    public bool Exists => File.Exists(path);

    public Action Bind(string function, int size, IntPtr[] arrays, cudaStream_t stream = default)
    {
        IntPtr address = NativeLibrary.GetExport(NativeLibrary.Load(path), function);
        Call call = new() { Size = size, Stream = stream };
        arrays.CopyTo(call.Arrays);
        return () => Measure.Require(((delegate* unmanaged<Call, cudaError_t>)address)(call));
    }
}
