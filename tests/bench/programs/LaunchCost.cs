using Hybridizer.Runtime.CUDAImports;

/// <summary>What the host pays to queue a tiny kernel on resident data.</summary>
public sealed class LaunchCost : ProgramBenchmark
{
    // Few enough for the driver's queue, so that no launch waits for room. As in handwritten/transfers.cu.
    const int Launches = 250, Count = 32;
    const int BusyMilliseconds = 50;

    double extraMicroseconds;
    long allocatedBytes;
    bool waits;

    [EntryPoint]
    public static void Increment(int count, IntResidentArray values) => Parallel.For(0, count, i => values[i]++);

    public override IEnumerable<(string, string)> Run(HybRunner runner, cudaStream_t stream)
    {
        using IntResidentArray values = new(Count);
        var bound = runner.SetStream(stream).Bind(Increment);
        dynamic kernels = runner.Wrap(this);
        IntPtr[] address = [values.DevicePointer];
        (string Name, Action Queue)[] contenders =
        [
            ("CUDA, `<<<>>>`", Handwritten.Cuda.Bind("launch_by_runtime", Count, address, stream)),
            ("CUDA, `cuLaunchKernel`", Handwritten.Cuda.Bind("launch_by_driver", Count, address, stream)),
            ("C#, `Bind`", () => { for (int i = 0; i < Launches; i++) bound(Count, values); }),
            ("C#, `dynamic`", () => { for (int i = 0; i < Launches; i++) kernels.Increment(Count, values); }),
        ];
        int launched = 0;
        double Time(Action queue)
        {
            double milliseconds = Measure.OnHost(queue);
            Measure.Require(cuda.StreamSynchronize(stream));
            launched += Launches;
            return milliseconds;
        }

        Measure.WarmUp(() => Array.ForEach(contenders, contender => Time(contender.Queue)));
        double[] times =
            Measure.Medians(contenders, contender => Time(contender.Queue) * 1000 / Launches, 5 * Measure.Rounds);
        extraMicroseconds = times[2] - Math.Min(times[0], times[1]);

        long before = GC.GetAllocatedBytesForCurrentThread();
        Time(contenders[2].Queue);
        allocatedBytes = GC.GetAllocatedBytesForCurrentThread() - before;

        // A launch that waits, or copies ordinary memory, cannot return before the kernel ahead of it ends.
        Handwritten.Cuda.Bind("keep_busy", BusyMilliseconds, [], stream)();
        waits = Time(contenders[2].Queue) > BusyMilliseconds / 2;

        values.RefreshHost();
        if (values.Any(value => value != launched))
            throw new InvalidDataException($"{launched} launches counted to {string.Join(", ", values.Distinct())}");
        return contenders.Zip(times, (contender, time) => (contender.Name, $"{time:F2} us"));
    }

    public override void Judge(Report report) =>
        report.Target("Launch with resident data", "at most 0.5 us over CUDA; no allocation or wait",
            $"{extraMicroseconds:+0.00;-0.00} us; {allocatedBytes} bytes in {Launches} launches; " +
            (waits ? "waits" : "no wait"),
            extraMicroseconds <= 0.5 && allocatedBytes == 0 && !waits);
}
