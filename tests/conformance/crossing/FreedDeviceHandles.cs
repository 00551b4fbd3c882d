using System;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Streams, events and device memory that have been given up lead to no freed memory.
public class FreedDeviceHandles : Case
{
    const int Count = 100_000;

    [EntryPoint]
    static void Increase(IntResidentArray values) => Parallel.For(0, Count, i => values[i]++);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void AdoptFromAnother(IntResidentArray values, bool disposes)
    {
        var other = new IntResidentArray(Count) { [Count - 1] = 4 };
        values.DevicePointer = other.DevicePointer;
        values.Status = ResidentArrayStatus.HostNeedsRefresh;
        if (disposes) other.Dispose();
    }

    public override void Check(HybRunner runner)
    {
        var increase = runner.Bind(Increase);
        using var values = new IntResidentArray(Count);
        foreach (bool disposes in new[] { false, true })
        {
            AdoptFromAnother(values, disposes);
            for (int round = 0; round < 3; round++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            using var reuser = new IntResidentArray(Count) { [Count - 1] = 100 };
            increase(reuser);
            increase(values);
            Expect.Same(5, values[Count - 1], $"in the memory of another array, disposed: {disposes}");
        }

        cuda.Malloc(out IntPtr memory, values.Size);
        values.DevicePointer = memory;
        values[0] = 10;
        increase(values);
        Expect.Same(cudaError_t.cudaSuccess, cuda.Free(memory), "memory that an array has adopted");
        Expect.Same(cudaError_t.cudaErrorInvalidValue, cuda.Free(memory), "freed twice");
        increase(values);
        Expect.Same(12, values[0], "once its memory is freed");
        Expect.Same(cudaError_t.cudaErrorInvalidValue, cuda.Free(values.DevicePointer), "an array's own memory");

        using (var moved = new IntResidentArray(Count))
        {
            increase(moved);
            Task mover = Task.Run(() =>
            {
                for (int round = 0; round < 300; round++)
                {
                    cuda.Malloc(out IntPtr other, moved.Size);
                    moved.DevicePointer = other;
                    Expect.Same(cudaError_t.cudaSuccess, cuda.Free(other), "during another thread's launches");
                }
            });
            while (!mover.IsCompleted) increase(moved);
            mover.Wait();
        }

        cuda.StreamCreate(out cudaStream_t stream);
        cuda.EventCreate(out cudaEvent_t marker);
        Expect.Same((cudaError_t.cudaSuccess, cudaError_t.cudaSuccess),
            (cuda.StreamDestroy(stream), cuda.EventDestroy(marker)), "destroyed");
        Expect.Same((cudaError_t.cudaErrorInvalidResourceHandle, cudaError_t.cudaErrorInvalidResourceHandle),
            (cuda.StreamDestroy(stream), cuda.EventDestroy(marker)), "destroyed twice");
        Expect.Same(cudaError_t.cudaErrorInvalidResourceHandle, cuda.GetLastError(), "the last error");
        runner.SetStream(stream);
        increase(values);
        cuda.EventRecord(marker, stream);
        runner.SetStream(default);
        Expect.Same(13, values[0], "on a stream that was destroyed");
    }
}
