using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Each workload beside hand-written CUDA, then copies, launches and start-up.</summary>
public sealed class GpuSuite() : Suite("C# with checks on against hand-written CUDA: speed-up in kernel time")
{
    /// <summary>This program once more, built with CHECKS OFF.</summary>
    const string Unchecked = "benchmarks_unchecked";

    sealed record Result(Workload Workload, double Baseline, double Checked, double Unchecked, double? Limit)
    {
        public double SpeedUp => Baseline / Checked;

        public double SpeedUpUnchecked => Baseline / Unchecked;

        public double? ShareOfLimit => Limit / Checked;
    }

    readonly ProgramBenchmark[] programs =
    [
        new HostToHost(), new ObjectGraphs(), new LaunchCost(), new StartUp(),
#if !NO_PRIMITIVES
        new Primitives(),
#endif
    ];
    readonly List<Result> results = [];
    cudaStream_t stream;

    public override IEnumerable<string> Names =>
        [.. Workload.All.Select(workload => workload.Name), .. programs.Select(program => program.Name)];

    public override string? Obstacle =>
        !IsBuilt("CUDA") ? "nvcc was not found when this was built"
        : !cuda.IsCudaAvailable() ? "there is no GPU, or HYBRIDIZER_FLAVOR names another flavor"
        : null;

    public override void Run(Func<string, bool> isWanted)
    {
        Measure.Require(cuda.GetDeviceProperties(out cudaDeviceProp gpu, 0));
        Measure.Require(cuda.StreamCreate(out stream));
        Report.Line($"{new string(gpu.name).TrimEnd('\0')}, {Environment.ProcessorCount} host cores, " +
            $".NET {Environment.Version}; medians of {Measure.Rounds} rounds.");

        Report.Table(("Kernel", -14), ("CUDA, ms", 8), ("C#, ms", 8), ("Speed-up", 8), ("Checks off", 10),
            ("Limit", -12), ("Limit, ms", 9), ("C# reaches", 10));
        foreach (Workload workload in Workload.All.Where(workload => isWanted(workload.Name)))
            Report.Attempt(workload.Name, () => Add(Time(workload)));

        Report.Table(("Benchmark", -14), ("Contender", -48), ("Time", 12));
        List<ProgramBenchmark> finished = [];
        foreach (ProgramBenchmark program in programs.Where(program => isWanted(program.Name)))
        {
            Report.Attempt(program.Name, () =>
            {
                foreach (var (contender, time) in program.Run(Runner("CUDA"), stream))
                    Report.Row(program.Name, contender, time);
                finished.Add(program);
            });
        }

        Report.Targets();
        JudgeKernels();
        foreach (ProgramBenchmark program in finished) program.Judge(Report);
    }

    Result Time(Workload workload)
    {
        int size = workload.Sizes.Gpu;
        Data[] data = workload.Make(size);
        using DeviceData device = new(data);
        Assembly twins = Assembly.LoadFrom(Path.Join(AppContext.BaseDirectory, $"{Unchecked}.dll"));
        dynamic twin = twins.CreateInstance(workload.Name)!;
        List<(string Name, Action Launch)> contenders =
        [
            ("CUDA", Handwritten.Cuda.Bind(workload.Baseline, size, device.Addresses, stream)),
            ("C#", workload.Launcher(Runner("CUDA").SetStream(stream), size, device.ResidentArrays)),
            ("C# with checks off",
                (Action)twin.Launcher(Runner("CUDA", Unchecked).SetStream(stream), size, device.ResidentArrays)),
        ];
        Workload.Expect(data, arrays => workload.Reference(size, arrays));
        foreach (var (name, launch) in contenders) device.Check(name, launch);
        if (workload.Limit is { } limit)
        {
            contenders.Add((limit.Label, Handwritten.Cuda.Bind(limit.Function, size, device.Addresses, stream)));
            if (limit.Reference is not null) Workload.Expect(data, limit.Reference);
            device.Check(limit.Label, contenders[^1].Launch);
        }
        // Its time is mostly the host's.
        if (workload is Solver) Measure.WarmUp(contenders[1].Launch + contenders[2].Launch);

        var batches = contenders.ConvertAll(contender =>
            (contender.Launch, Count: Measure.RunsPerRound(Measure.OnDevice(stream, 1, contender.Launch))));
        double[] times = Measure.Medians(batches, batch => Measure.OnDevice(stream, batch.Count, batch.Launch));
        return new(workload, times[0], times[1], times[2], workload.Limit?.Scale * times[^1]);
    }

    void Add(Result result)
    {
        results.Add(result);
        Chart.Add(result.Workload.Name, result.SpeedUp);
        Report.Row(result.Workload.Name, Report.Time(result.Baseline), Report.Time(result.Checked),
            Report.Ratio(result.SpeedUp), Report.Ratio(result.SpeedUpUnchecked), result.Workload.Limit?.Label ?? "",
            Report.Time(result.Limit), $"{result.ShareOfLimit:0%}");
    }

    // A target is judged only if all of its workloads ran.
    void JudgeKernels()
    {
        if (ResultsOf(_ => true) is { } all)
        {
            double mean = Measure.GeometricMean(all.Select(result => result.SpeedUp));
            Result worst = all.MinBy(result => result.SpeedUp)!;
            Result worstUnchecked = all.MinBy(result => result.SpeedUpUnchecked)!;
            Report.Target("Whole suite, kernel time", "mean 1.25x; none under 0.91x (checks off: 0.97x)",
                $"mean {mean:F2}x; {worst.Workload.Name} {worst.SpeedUp:F2}x " +
                $"({worstUnchecked.Workload.Name} {worstUnchecked.SpeedUpUnchecked:F2}x)",
                mean >= 1.25 && worst.SpeedUp >= 1 / 1.10 && worstUnchecked.SpeedUpUnchecked >= 1 / 1.03);
        }
        JudgeShare("Element-wise `Parallel.For`", 0.95, "device-copy bandwidth", workload => workload is Streaming);
        JudgeShare("`Interlocked` sum and histogram", 0.80, "CUB", workload => workload is SumInterlocked or Histogram);
        if (ResultsOf(workload => workload is BlockSum) is { } sums)
        {
            double plain = sums.Find(result => result.Workload is SumShared)!.Checked;
            List<Result> others = sums.FindAll(result => result.Workload is not SumShared);
            Report.Target("Lambda, interface and generic reduction", "at most 103% of the plain one's time",
                Describe(others, result => $"{result.Checked / plain:0.0%}"),
                others.TrueForAll(result => result.Checked <= 1.03 * plain));
        }
    }

    void JudgeShare(string work, double share, string limit, Func<Workload, bool> belongs)
    {
        if (ResultsOf(belongs) is not { } group) return;
        Report.Target(work, $"{share:0%} of {limit}", Describe(group, result => $"{result.ShareOfLimit:0%}"),
            group.TrueForAll(result => result.ShareOfLimit >= share));
    }

    static string Describe(List<Result> group, Func<Result, string> figure) =>
        string.Join(", ", group.Select(result => $"{result.Workload.Name} {figure(result)}"));

    List<Result>? ResultsOf(Func<Workload, bool> belongs)
    {
        List<Result> group = results.FindAll(result => belongs(result.Workload));
        return group.Count == Workload.All.Count(belongs) ? group : null;
    }
}

/// <summary>A GPU benchmark of something other than kernel time.</summary>
public abstract class ProgramBenchmark
{
    public string Name => GetType().Name;

    /// <summary>Throws on a wrong result.</summary>
    public abstract IEnumerable<(string Contender, string Time)> Run(HybRunner runner, cudaStream_t stream);

    /// <summary>Adds its row to the table of targets, if it has a target, after <see cref="Run"/>.</summary>
    public virtual void Judge(Report report) { }
}
