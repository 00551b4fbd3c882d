using static Contest;

/// <summary>The CPU flavors beside the same method in .NET, ISPC and OpenMP, on the same arrays and cores.</summary>
public sealed class CpuSuite() : Suite(new Chart("Speed-up over the same method in .NET", Avx2, Avx512))
{
    const string Omp = "OMP", Avx2 = "AVX2", Avx512 = "AVX512", Ispc = "ISPC", Loop = "OpenMP";

    // A run that is this slow is timed once, as it is checked: beside it, what a first run costs does not show.
    const double SlowMilliseconds = 1000;
    const double BudgetMilliseconds = 300;

    static readonly string[] Flavors = [Omp, Avx2, Avx512], Columns = [DotNet, .. Flavors, Ispc, Loop];

    static IEnumerable<Workload> Workloads => Catalog.Workloads.Where(workload => workload.Sizes.Cpu > 0);

    public override IEnumerable<string> Names => Workloads.Select(workload => workload.Name);

    public override string? Obstacle => Catalog.IsBuilt(Omp) ? null : "the CPU flavors were not built";

    public override void Run(Func<string, bool> isWanted)
    {
        string? processor = File.ReadLines("/proc/cpuinfo").FirstOrDefault(line => line.StartsWith("model name"));
        Introduce(processor?.Split(':', 2)[1].Trim() ?? "An unnamed processor");
        List<string> flavors = CpuFlavors();
        if (!Handwritten.Ispc.Exists) Report.Line("Without ISPC: it was not built.");

        Results results = new(Report, Workloads);
        (string, int)[] speedUps = [.. Flavors.Select(flavor => ($".NET / {flavor}", 13))];
        Report.Table([("Workload", -19), .. Columns.Select(column => (column, 8)), .. speedUps]);
        RunContests(Workloads.Where(each => isWanted(each.Name)), each => SizesOf(each).Cpu, contest =>
        {
            Result result = Time(contest, flavors);
            results.Add(result);
            Show(result);
        });

        (string, string)[] ratios = [.. Flavors.Select(flavor => (DotNet, flavor))];
        Report.Table([("Geometric mean", -36), ("Ran", 8), .. speedUps]);
        results.Means("The main suite", Results.IsMain, ratios);
        results.Means("Those that do not allocate", Results.IsMainWithoutAllocation, ratios);
        results.Means("Those that use .NET's `Parallel.For`", UsesParallelFor, ratios);
        results.UnseenMeans(ratios);
        Judge(results);
    }

    static bool UsesParallelFor(Workload workload) => Results.IsMain(workload) && !workload.Has(Traits.Parallel2D);

    static Result Time(Contest contest, List<string> flavors)
    {
        contest.AddHosts(flavors);
        contest.AddRivals();
        Dictionary<Contender, double> times = contest.Contenders.ToDictionary(each => each, contest.CheckOnHost);
        List<Contender> quick = contest.Contenders.FindAll(contender => times[contender] < SlowMilliseconds);
        Action reset = Array.FindAll(contest.Data, array => array.IsAlwaysReset).Reset;
        if (quick.Find(contender => contender.Name == DotNet) is { } dotNet) Measure.WarmUp(dotNet.Run, reset);
        double[] medians = Measure.Medians(quick, contender => Turn(contender, reset), budget: BudgetMilliseconds);
        foreach (var (contender, median) in quick.Zip(medians)) times[contender] = median;
        return new(contest.Workload, times.ToDictionary(pair => ColumnOf(pair.Key), pair => pair.Value));
    }

    static string ColumnOf(Contender contender) =>
        contender.Rival is null ? contender.Name : contender.Rival.Role == Role.Ispc ? Ispc : Loop;

    static double Turn(Contender contender, Action reset)
    {
        // The idle threads of OpenMP and of .NET spin for a while, on the cores that the other is about to need.
        const int SettleMilliseconds = 20, WakeMilliseconds = 30, TurnMilliseconds = 20;
        if (contender.Name == DotNet) Thread.Sleep(SettleMilliseconds);
        double time = Measure.Repeat(WakeMilliseconds, contender.Run, reset);
        if (time < BudgetMilliseconds) time = Measure.Repeat(TurnMilliseconds, contender.Run, reset);
        if (contender.Name == DotNet) Thread.Sleep(SettleMilliseconds);
        return time;
    }

    void Show(Result result)
    {
        if (Results.IsMain(result.Workload) && result.Ratio(DotNet, Avx2) is { } narrow)
            Chart.Add(result.Workload.Name, result.Ratio(DotNet, Avx512) is { } wide ? [narrow, wide] : [narrow]);
        Report.Row(
        [
            Label(result.Workload), .. Columns.Select(column => Report.Time(result[column])),
            .. Flavors.Select(flavor => Report.Ratio(result.Ratio(DotNet, flavor))),
        ]);
    }

    void Judge(Results results)
    {
        Report.Targets();
        foreach (string flavor in (string[])[Avx2, Avx512])
        {
            results.Judge($"{flavor} against .NET's `Parallel.For`", "mean 4x; none under 1x", UsesParallelFor, DotNet,
                flavor, 1, 4);
            results.Judge($"{flavor} against OMP", "none under 0.91x", Results.IsMain, Omp, flavor, 1 / 1.1);
        }
        Func<Workload, bool> arithmetic = Results.HasRival(Role.Ispc), streaming = Results.HasRival(Role.OpenMP);
        results.Judge("Tuned: float arithmetic against .NET", "mean 5x; none under 2x", arithmetic, DotNet, Avx2, 2, 5);
        results.Judge("Tuned: float arithmetic against ISPC", "none under 0.87x", arithmetic, Ispc, Avx2, 1 / 1.15);
        results.Judge("Tuned: streaming against an OpenMP loop", "none under 0.90x", streaming, Loop, Avx2, 0.9);
        results.Judge("Tuned: block kernels against OMP", "none under 5x",
            each => each.Has(Traits.Blocks), Omp, Avx2, 5);
        results.Judge("Tuned: OMP against .NET", "none under 1x",
            each => each.Has(Traits.Tuned) && !each.Has(Traits.Blocks), DotNet, Omp, 1);
    }
}
