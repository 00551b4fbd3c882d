using System;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Copies and launches on several streams, over page-locked memory and device addresses, between two events.
public class StreamsAndEvents : Case
{
    const int Slice = 1000, Bytes = Slice * sizeof(float);

    [EntryPoint]
    public static void Add(int count, float[] sums, float[] terms) =>
        Parallel.For(0, count, i => sums[i] += terms[i] + 1);

    static void Succeeds(cudaError_t result) =>
        Expect.Same(cudaError_t.cudaSuccess, result, "a call of the cuda class");

    public override unsafe void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        var streams = new cudaStream_t[4];
        IntPtr host = cuda.MallocHost(streams.Length * Bytes);
        var values = new Span<float>((void*)host, streams.Length * Slice);
        for (int i = 0; i < values.Length; i++) values[i] = i;
        Succeeds(cuda.DeviceSetCacheConfig(cudaFuncCache.cudaFuncCachePreferL1));
        Succeeds(cuda.Malloc(out IntPtr sums, streams.Length * Bytes));
        Succeeds(cuda.Malloc(out IntPtr terms, streams.Length * Bytes));
        Succeeds(cuda.EventCreate(out cudaEvent_t start));
        Succeeds(cuda.EventCreate(out cudaEvent_t stop));
        Succeeds(CudaRuntimeHelpers.cudaEventRecord(start, cudaStream_t.NO_STREAM));
        for (int k = 0, at = 0; k < streams.Length; k++, at += Bytes)
        {
            Succeeds(cuda.StreamCreate(out streams[k]));
            Succeeds(cuda.MemsetAsync(sums + at, 0, Bytes, streams[k]));
            Succeeds(cuda.MemcpyAsync(terms + at, host + at, Bytes, cudaMemcpyKind.cudaMemcpyHostToDevice, streams[k]));
            Succeeds((cudaError_t)kernels.SetStream(streams[k]).Add(Slice, sums + at, terms + at));
            Succeeds(cuda.MemcpyAsync(host + at, sums + at, Bytes, cudaMemcpyKind.cudaMemcpyDeviceToHost, streams[k]));
        }
        Succeeds(cuda.EventRecord(stop, cudaStream_t.NO_STREAM));
        Succeeds(CudaRuntimeHelpers.cudaEventSynchronize(stop));
        Expect.Same([.. Enumerable.Range(1, values.Length).Select(i => (float)i)], values.ToArray());
        Succeeds(cuda.EventElapsedTime(out float milliseconds, start, stop));
        Expect.True(milliseconds > 0 && runner.LastKernelDuration.Elapsed > TimeSpan.Zero, "times");
        Succeeds(cuda.MemGetInfo(out size_t free, out size_t total));
        Expect.True((long)(free / 1024) <= long.Parse($"{total / 1024}"), "free memory");

        foreach (cudaStream_t stream in streams) Succeeds(cuda.StreamDestroy(stream));
        cudaError_t[] releases =
            [cuda.EventDestroy(start), cuda.EventDestroy(stop), cuda.Free(sums), cuda.Free(terms), cuda.FreeHost(host)];
        Array.ForEach(releases, Succeeds);
    }
}
