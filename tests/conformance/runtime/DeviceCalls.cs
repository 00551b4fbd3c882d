using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The cuda class works on the GPU and on the stand-in device; kernels take its addresses and run on its streams.
public class DeviceCalls : Case
{
    [EntryPoint]
    public static void Triple(int n, int[] values) => Parallel.For(0, n, i => values[i] *= 3);

    static void Succeeds(cudaError_t result) =>
        Expect.Same(cudaError_t.cudaSuccess, result, "a call of the cuda class");

    public override unsafe void Check(HybRunner runner)
    {
        Succeeds(cuda.GetDeviceProperties(out cudaDeviceProp properties, 0));
        Expect.True(properties is { multiProcessorCount: > 0, name: [not '\0', .., '\0'], maxThreadsPerBlock: 1024 },
            "the device's properties");
        Expect.Same(cudaError_t.cudaErrorInvalidDevice, cuda.SetDevice(1000), "a device that does not exist");
        Expect.Same((cudaError_t.cudaErrorInvalidDevice, cudaError_t.cudaSuccess),
            (cuda.GetLastError(), cuda.GetLastError()), "the last error");

        Succeeds(cuda.StreamCreate(out cudaStream_t stream));
        dynamic kernels = runner.Wrap(this).SetStream(stream);
        int[] values = [1, 2, 3];
        Succeeds(cuda.Malloc(out IntPtr device, 12));
        fixed (int* host = values)
        {
            Succeeds(cuda.Memcpy(device, (IntPtr)host, 12, cudaMemcpyKind.cudaMemcpyHostToDevice));
            kernels.Triple(3, device);
            Succeeds(cuda.StreamSynchronize(stream));
            Succeeds(cuda.Memcpy((IntPtr)host, device, 12, cudaMemcpyKind.cudaMemcpyDeviceToHost));
        }
        Expect.Same([3, 6, 9], values, "through a device address");

        using var resident = new IntResidentArray(1) { [0] = 5 };
        kernels.Triple(1, resident);
        kernels.Triple(1, resident);
        Expect.Same(45, resident[0], "resident data on a stream");
        Expect.Throws<IndexOutOfRangeException>(() =>
        {
            kernels.Triple(2, resident);
            cuda.StreamSynchronize(stream);
        }, "DeviceCalls.cs(");
        Expect.Throws<IndexOutOfRangeException>(() =>
        {
            kernels.Triple(2, resident);
            kernels.Triple(3, values);
        }, "DeviceCalls.cs(");
        Succeeds(cuda.Free(device));
        Succeeds(cuda.StreamDestroy(stream));
    }
}
