using Hybridizer.Runtime.CUDAImports;

/// <summary>Copies, launches and start-up, then each workload beside hand-written CUDA.</summary>
public sealed class GpuSuite() : Suite(new Chart("Speed-up of C#, with checks on, in kernel time",
    "over the same loop in CUDA", "over tuned CUDA, cuBLAS or CUB"))
{
    const string Ours = "C#", FastMath = "FAST_MATH", ChecksOff = "Checks off";
    const string Port = "Port", ByHand = "By hand", Best = "Best";

    // Enough for all the rounds of a contender that takes a few milliseconds.
    const double BudgetMilliseconds = 60;

    readonly List<string> leftOut = [];
    cudaStream_t stream;

    public override IEnumerable<string> Names =>
        [.. Catalog.Workloads.Select(workload => workload.Name), .. Catalog.Programs.Select(program => program.Name)];

    public override string? Obstacle =>
        !Catalog.IsBuilt("CUDA") ? "this was built without CUDA"
        : !cuda.IsCudaAvailable() ? "there is no GPU, or HYBRIDIZER_FLAVOR names another flavor"
        : null;

    public override void Run(Func<string, bool> isWanted)
    {
        Measure.Require(cuda.GetDeviceProperties(out cudaDeviceProp gpu, 0));
        Measure.Require(cuda.StreamCreate(out stream));
        Introduce(new string(gpu.name).TrimEnd('\0'));
        if (!Handwritten.Rivals.Exists) Report.Line("Without the rivals: they were not built.");
        else if (!Handwritten.Cublas.Exists) Report.Line("Without cuBLAS, the best at products: it was not found.");

        List<ProgramBenchmark> programs = RunPrograms(Catalog.Programs.Where(program => isWanted(program.Name)));
        Results results = new(Report, Catalog.Workloads);
        ILookup<string, Workload> sets =
            Catalog.Workloads.Where(each => isWanted(each.Name)).ToLookup(each => each.Set);
        RunWorkloads("Tuned on", sets["tuned"], ChecksOff, results);
        RunWorkloads("Main suite", sets["main"], FastMath, results);
        foreach (IGrouping<string, Workload> set in sets.Where(set => set.First() is Unseen))
            RunWorkloads($"The set {set.Key}", set, FastMath, results);
        if (leftOut.Count > 0) Report.Line($"\nLeft out, as they need whole tiles: {string.Join(", ", leftOut)}.");

        (string Over, string Under)[] ratios = [(Port, Ours), (Ours, Best), (Port, FastMath), (FastMath, Best)];
        Report.Table([("Geometric mean", -26), ("Ran", 8), .. ratios.Select(ratio => Heading(ratio, 16))]);
        results.Means("The main suite", Results.IsMain, ratios);
        results.Means("Those that do not allocate", Results.IsMainWithoutAllocation, ratios);
        results.UnseenMeans(ratios);

        Report.Targets();
        Judge(results);
        foreach (ProgramBenchmark program in programs) program.Judge(Report);
    }

    static (string, int) Heading((string Over, string Under) ratio, int width) =>
        ($"{ratio.Over} / {ratio.Under}", width);

    /// <returns>Those that finished.</returns>
    List<ProgramBenchmark> RunPrograms(IEnumerable<ProgramBenchmark> programs)
    {
        Report.Table(("Benchmark", -14), ("Contender", -48), ("Time", 12));
        List<ProgramBenchmark> finished = [];
        foreach (ProgramBenchmark program in programs)
        {
            if (program.NeedsRivals && !Handwritten.Rivals.Exists)
            {
                Report.Row(program.Name, "needs the rivals", "skipped");
                continue;
            }
            Report.Attempt(program.Name, () =>
            {
                foreach (var (contender, time) in program.Run(Catalog.Runner(program, "CUDA"), stream))
                    Report.Row(program.Name, contender, time);
                finished.Add(program);
            });
        }
        return finished;
    }

    /// <param name="option">The build that is timed beside the default one.</param>
    void RunWorkloads(string title, IEnumerable<Workload> workloads, string option, Results results)
    {
        string[] columns = [Ours, option, Port, ByHand, Best];
        (string Over, string Under)[] ratios = [(Port, Ours), (Ours, ByHand), (Ours, Best)];
        Report.Table(
        [
            (title, -19), .. columns.Select(column => (column, Math.Max(column.Length, 7))),
            .. ratios.Select(ratio => Heading(ratio, 12)), ("Rivals but the port", -20),
        ]);
        RunContests(workloads, workload => SizesOf(workload).Gpu, contest =>
        {
            (Contender Contender, double Time)[] times = Time(contest, option);
            Result result = new(contest.Workload, ByColumn(times));
            results.Add(result);
            if (Results.IsMain(contest.Workload) && result.Ratio(Port, Ours) is { } speedUp)
                Chart.Add(contest.Workload.Name, speedUp, result.Times[Best] / result.Times[Ours]);
            Report.Row(
            [
                Label(contest.Workload), .. columns.Select(column => Report.Time(result[column])),
                .. ratios.Select(ratio => Report.Ratio(result.Ratio(ratio.Over, ratio.Under))),
                string.Join(", ", times.Where(each => each.Contender.Rival is { Role: not Role.Port })
                    .OrderBy(each => each.Time).Select(each => $"{each.Contender.Name} {Report.Time(each.Time)}")),
            ]);
        });
    }

    (Contender, double)[] Time(Contest contest, string option)
    {
        using DeviceData device = new(contest.Data);
        void Add(string name, Workload build) => contest.AddKernel(name, build,
            Catalog.Runner(build, "CUDA").SetStream(stream),
            build.Arrange(contest.Size, contest.Data, device.ResidentArrays), isStrict: name != FastMath);
        Add(Ours, contest.Workload);
        if (Catalog.OtherBuild(contest.Workload, option == FastMath ? "fast_math" : "unchecked") is { } other)
            Add(option, other);
        contest.AddRivals(device, stream);
        List<Contender> contenders = contest.Contenders.FindAll(contender => Passes(contest, contender, device));

        bool isHostBound = contest.Workload.Has(Traits.HostBound);
        if (isHostBound) Measure.WarmUp(() => contenders.ForEach(contender => contender.Run()));
        // It also keeps the GPU busy while the launch is on its way.
        Action emptyCache = Handwritten.Cuda.Bind("empty_cache", 0, [], stream);
        double[] times = Measure.Medians(contenders, contender =>
        {
            device.Reset(array => array.IsAlwaysReset);
            if (!isHostBound) emptyCache();
            return Measure.OnDevice(stream, contender.Run) * (contender.Rival?.Scale ?? 1);
        }, budget: BudgetMilliseconds);
        return [.. contenders.Zip(times)];
    }

    /// <summary>A contender with a wrong result fails the run and gets no time, but does not stop the others.</summary>
    bool Passes(Contest contest, Contender contender, DeviceData device)
    {
        try
        {
            contest.CheckOnDevice(contender, device);
            return true;
        }
        catch (NotSupportedException) when (HasOddSizes && contender.Rival is not null)
        {
            if (!leftOut.Contains(contender.Name)) leftOut.Add(contender.Name);
        }
        catch (InvalidDataException failure)
        {
            Report.Fail(contest.Workload.Name, failure);
        }
        return false;
    }

    /// <summary>A column has the least of its times, and the best is that of all rivals.</summary>
    static Dictionary<string, double> ByColumn((Contender Contender, double Time)[] times)
    {
        static string[] ColumnsOf(Contender contender) => contender.Rival?.Role switch
        {
            null => [contender.Name],
            Role.Port => [Port, Best],
            Role.ByHand => [ByHand, Best],
            _ => [Best],
        };
        return times.SelectMany(each => ColumnsOf(each.Contender), (each, column) => (column, each.Time))
            .GroupBy(cell => cell.column, cell => cell.Time).ToDictionary(group => group.Key, group => group.Min());
    }

    void Judge(Results results)
    {
        static bool DoesNotAllocate(Workload workload) => workload.Set == "main" && !workload.Has(Traits.Allocates);
        static bool IsTuned(Workload workload) => workload.Has(Traits.Tuned);
        Func<Workload, bool> counted = Results.IsMainWithoutAllocation;

        results.Judge("Not allocating, against the port", "none under 0.91x", DoesNotAllocate, Port, Ours, 1 / 1.1);
        results.Judge("The same without variants", "mean 3x", counted, Port, Ours, leastMean: 3);
        results.Judge("Tuned, against the port", "mean 1.25x; none under 0.91x", IsTuned, Port, Ours, 1 / 1.1, 1.25);
        results.Judge("The same with checks off", "none under 0.97x", IsTuned, Port, ChecksOff, 1 / 1.03);
        // The strongest rivals are missing.
        if (HasOddSizes || !Handwritten.Cublas.Exists) return;
        results.Judge("Not allocating, against by hand", "none under 0.77x",
            each => DoesNotAllocate(each) && Results.HasRival(Role.ByHand)(each), ByHand, Ours, 1 / 1.3);
        results.Judge("Not allocating, against the best", "mean 0.40x", counted, Best, Ours, leastMean: 1 / 2.5);
        results.Judge("The same with `FAST_MATH`", "mean 0.67x", counted, Best, FastMath, leastMean: 1 / 1.5);
        results.Judge("Element-wise, against a device copy", "none under 0.95x", Results.HasRival(Role.OpenMP), Best,
            Ours, 0.95);
        results.Judge("`Interlocked`, against CUB", "none under 0.80x",
            each => each.Name is "SumInterlocked" or "Histogram", Best, Ours, 0.8);
    }
}
