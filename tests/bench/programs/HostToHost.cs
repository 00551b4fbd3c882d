using Hybridizer.Runtime.CUDAImports;

/// <summary>a[i] += b[i] over 16M doubles that start and end on the host.</summary>
public sealed unsafe class HostToHost : ProgramBenchmark
{
    const int Count = 1 << 24;
    const long Bytes = Count * (long)sizeof(double);

    double pinned, ours;

    [EntryPoint]
    public static void Add(int count, double[] a, double[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    public override IEnumerable<(string, string)> Run(HybRunner runner, cudaStream_t stream)
    {
        Data[] data =
            [Data.Output<double>(Count, i => Data.Noise(i, 1)), Data.Input(Count, i => Data.Noise(i, 2) / 7.0)];
        double[] a = data[0].As<double>(), b = data[1].As<double>();
        var add = runner.Bind(Add);
        // Allocations are not timed for CUDA, though they are for C#.
        using DoubleResidentArray deviceA = new(Count), deviceB = new(Count);
        IntPtr pinnedA = cuda.MallocHost(Bytes), pinnedB = cuda.MallocHost(Bytes);
        Action Cuda(string function, IntPtr hostA, IntPtr hostB) => Handwritten.Cuda.Bind(function, Count,
            [hostA, hostB, deviceA.DevicePointer, deviceB.DevicePointer], stream);
        (string Name, Action Run, bool IsPinned)[] contenders =
        [
            ("CUDA, ordinary arrays", Cuda("add_from_host", data[0].Address, data[1].Address), false),
            ("CUDA, pinned arrays", Cuda("add_from_host", pinnedA, pinnedB), true),
            ("CUDA, pinned arrays, overlapped by chunk", Cuda("add_from_host_overlapped", pinnedA, pinnedB), true),
            ("C#, ordinary arrays", () => add(Count, a, b), false),
        ];

        data.Expect(() => Add(Count, a, b));
        Copy(pinnedB, data[1].Address);
        foreach (var (name, run, isPinned) in contenders)
        {
            data.Check(name, () =>
            {
                if (isPinned) Copy(pinnedA, data[0].Address);
                run();
                if (isPinned) Copy(data[0].Address, pinnedA);
            });
        }
        double[] times = Measure.Medians(contenders, contender => Measure.OnHost(contender.Run));
        Measure.Require(cuda.FreeHost(pinnedA));
        Measure.Require(cuda.FreeHost(pinnedB));
        (pinned, ours) = (times[1], times[3]);
        return contenders.Zip(times, (contender, time) => (contender.Name, $"{time:F2} ms"));
    }

    public override void Judge(Report report) =>
        report.Target("Host arrays to host arrays, 16M doubles", "within 1.3x of the time with pinned arrays",
            Report.Ratio(ours / pinned), ours <= 1.3 * pinned);

    static void Copy(IntPtr to, IntPtr from) => Buffer.MemoryCopy((void*)from, (void*)to, Bytes, Bytes);
}
