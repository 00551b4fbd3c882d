using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// A kernel fills two arrays, cuBLAS combines them, and only the result ever leaves the GPU.
class Blas
{
    const string Library = "cublas";

    [DllImport(Library)]
    static extern int cublasCreate_v2(out IntPtr handle);

    [DllImport(Library)]
    static extern int cublasSaxpy_v2(IntPtr handle, int n, in float alpha, IntPtr x, int stepX, IntPtr y, int stepY);

    [DllImport(Library)]
    static extern int cublasDestroy_v2(IntPtr handle);

    [EntryPoint]
    public static void Fill(int n, FloatResidentArray x, FloatResidentArray y)
    {
        Parallel.For(0, n, i => (x[i], y[i]) = (i, n - i));
    }

    static int Main()
    {
        if (!cuda.IsCudaAvailable()) return Skip("cuBLAS needs a GPU");
        if (!NativeLibrary.TryLoad("libcublas.so.13", out IntPtr cublas)
            && !NativeLibrary.TryLoad("libcublas.so.12", out cublas))
            return Skip("cuBLAS 12 or 13 is not on the library path");
        NativeLibrary.SetDllImportResolver(typeof(Blas).Assembly, (name, _, _) => name == Library ? cublas : 0);

        const int n = 1024 * 1024;
        using FloatResidentArray x = new(n), y = new(n);
        SatelliteLoader.Load().Bind(Fill)(n, x, y);

        Check(cublasCreate_v2(out IntPtr handle));
        Check(cublasSaxpy_v2(handle, n, 2f, x.DevicePointer, 1, y.DevicePointer, 1));
        cuda.ERROR_CHECK(cuda.DeviceSynchronize());
        Check(cublasDestroy_v2(handle));
        // The array cannot see a write through its pointer.
        y.Status = ResidentArrayStatus.HostNeedsRefresh;

        for (int i = 0; i < n; i++)
        {
            if (y[i] == n + i) continue;
            Console.Error.WriteLine($"y[{i}] is {y[i]}, but .NET gives {n + i}");
            return 1;
        }
        Console.WriteLine($"cuBLAS computed y = 2x + y over {n} floats that a kernel made.");
        Console.WriteLine("DONE");
        return 0;
    }

    static void Check(int status)
    {
        if (status != 0) throw new InvalidOperationException($"cuBLAS failed with status {status}.");
    }

    static int Skip(string reason)
    {
        Console.WriteLine($"skipped: {reason}");
        return 0;
    }
}
