using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Whatever another thread does with a resident array ends well or with ObjectDisposedException, and Dispose returns.
public class DisposedWhileInUse : Case
{
    const int Count = 200_000;

    [EntryPoint]
    static void Increase(IntResidentArray values) => Parallel.For(0, (int)values.Count, i => values[i]++);

    [EntryPoint]
    static void IncreaseArray(int[] values) => Parallel.For(0, values.Length, i => values[i]++);

    internal static void DisposeDuring(string what, Func<IntResidentArray, Action> prepare)
    {
        for (int round = 0; round < 5; round++)
        {
            var values = new IntResidentArray(Count);
            Action use = prepare(values);
            use();
            int delay = round;
            var disposer = new Thread(() =>
            {
                Thread.Sleep(delay);
                values.Dispose();
                GC.Collect();
            })
            { Name = what };
            disposer.Start();
            Expect.Throws<ObjectDisposedException>(() =>
            {
                for (; ; ) use();
            });
            disposer.Join();
        }
    }

    public override void Check(HybRunner runner)
    {
        var increase = runner.Bind(Increase);
        dynamic kernels = runner.Wrap(this);
        DisposeDuring("launches", values => () => increase(values));
        DisposeDuring("launches for an array", values => () => kernels.IncreaseArray(values));
        DisposeDuring("replays", values => runner.Record(() => increase(values)).Replay);
        DisposeDuring("the indexer", values => () => values[Count - 1] = values[0] + 1);
        DisposeDuring("refreshes", values => () =>
        {
            values.AsSpan().Fill(1);
            values.RefreshDevice();
            values.Status = ResidentArrayStatus.HostNeedsRefresh;
            values.RefreshHost();
        });

        cuda.StreamCreate(out cudaStream_t stream);
        runner.SetStream(stream);
        DisposeDuring("launches on a stream", values => () => increase(values));
        runner.SetStream(default);
        Expect.Same(cudaError_t.cudaSuccess, cuda.StreamSynchronize(stream), "the stream");
        cuda.StreamDestroy(stream);
    }
}
