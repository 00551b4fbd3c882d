using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Events measure the time between them, launches included, on a GPU and on the stand-in.
public class EventTiming : Case
{
    [EntryPoint]
    public static void Fill(IntResidentArray values) => Parallel.For(0, (int)values.Count, i => values[i] = i);

    public override void Check(HybRunner runner)
    {
        using var values = new IntResidentArray(1 << 18);
        cuda.EventCreate(out cudaEvent_t start);
        cuda.EventCreate(out cudaEvent_t launched);
        cuda.EventCreate(out cudaEvent_t slept);
        Expect.True(cuda.EventElapsedTime(out _, start, launched) != cudaError_t.cudaSuccess, "unrecorded events");
        cuda.GetLastError();

        var clock = Stopwatch.StartNew();
        cuda.EventRecord(start);
        runner.Bind(Fill)(values);
        cuda.EventRecord(launched);
        cuda.EventSynchronize(launched);
        Thread.Sleep(20);
        cuda.EventRecord(slept);
        cuda.EventSynchronize(slept);
        double total = clock.Elapsed.TotalMilliseconds;

        Expect.Same(cudaError_t.cudaSuccess, cuda.EventElapsedTime(out float launch, start, launched));
        Expect.Same(cudaError_t.cudaSuccess, cuda.EventElapsedTime(out float sleep, launched, slept));
        Expect.True(launch > 0 && sleep >= 19 && launch + sleep <= total + 1, $"{launch} and {sleep} of {total} ms");
        foreach (cudaEvent_t each in new[] { start, launched, slept })
            Expect.Same(cudaError_t.cudaSuccess, cuda.EventDestroy(each));
    }
}
