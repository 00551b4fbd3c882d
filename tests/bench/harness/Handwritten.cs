using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>One of the libraries that are built from handwritten/.</summary>
public sealed unsafe class Handwritten(string name)
{
    public static readonly Handwritten Cuda = new("cuda"), Rivals = new("rivals"), Cublas = new("cublas"),
        OpenMP = new("openmp"), Ispc = new("ispc");

    readonly string path = Path.Join(AppContext.BaseDirectory, $"libhandwritten_{name}.so");

    /// <summary>As in call.h.</summary>
    struct Call
    {
        public int Size;
        public Numbers Numbers;
        public IntPtr Stream;
        public IntPtr* State;
        public Addresses Arrays;
    }

    [InlineArray(3)]
    struct Numbers
    {
        int first;
    }

    [InlineArray(10)]
    struct Addresses
    {
        IntPtr first;
    }

    public bool Exists => File.Exists(path);

    /// <returns>What calls the function. It throws NotSupportedException if that cannot take this size.</returns>
    public Action Bind(string function, int size, IntPtr[] arrays, cudaStream_t stream = default, int[]? numbers = null)
    {
        IntPtr address = NativeLibrary.GetExport(NativeLibrary.Load(path), function);
        Call call = new() { Size = size, Stream = stream };
        numbers?.CopyTo(call.Numbers);
        arrays.CopyTo(call.Arrays);
        IntPtr[] state = GC.AllocateArray<IntPtr>(1, pinned: true);
        return () =>
        {
            call.State = (IntPtr*)Unsafe.AsPointer(ref state[0]);
            cudaError_t status = ((delegate* unmanaged<Call, cudaError_t>)address)(call);
            if (status == cudaError_t.cudaErrorNotSupported)
                throw new NotSupportedException($"{function} cannot take a size of {size}");
            if (status != cudaError_t.cudaSuccess)
                throw new InvalidOperationException($"{function}: {cuda.GetErrorString(status)}");
        };
    }
}
