using System.Runtime.Intrinsics.X86;

/// <summary>The CPU flavors beside the same method in .NET, ISPC and OpenMP, on the same arrays and cores.</summary>
public sealed class CpuSuite() : Suite("The AVX2 flavor against the same method in .NET: speed-up")
{
    const string DotNet = ".NET", OpenMP = "OMP", Vector = "AVX2", Ispc = "ISPC", Loop = "OpenMP";

    static readonly string[] Columns = [DotNet, OpenMP, Vector, "AVX512", Ispc, Loop];

    readonly Dictionary<string, Dictionary<string, double>> times = [];

    static IEnumerable<Workload> Workloads => Workload.All.Where(workload => workload.Sizes.Cpu > 0);

    public override IEnumerable<string> Names => Workloads.Select(workload => workload.Name);

    static bool IsArithmetic(Workload workload) => workload is Mandelbrot or BlackScholes or NBody or Stencil;

    static bool IsStreaming(Workload workload) => workload is Streaming;

    public override void Run(Func<string, bool> isWanted)
    {
        string? processor = File.ReadLines("/proc/cpuinfo").FirstOrDefault(line => line.StartsWith("model name"));
        processor = processor?.Split(':', 2)[1].Trim() ?? "An unnamed processor";
        Report.Line($"{processor}, {Environment.ProcessorCount} cores, .NET {Environment.Version}; " +
            $"medians of {Measure.Rounds} rounds, in ms.");
        List<string> flavors = CpuFlavors();
        if (!Handwritten.Ispc.Exists) Report.Line("Without ISPC: it was not found when this was built.");

        Report.Table([("Kernel", -14), .. Columns.Select(column => (column, 8))]);
        foreach (Workload workload in Workloads.Where(workload => isWanted(workload.Name)))
            Report.Attempt(workload.Name, () => Add(workload.Name, Time(workload, flavors)));

        Report.Targets();
        Judge("Float arithmetic against .NET", "mean 5x faster; none under 2x", IsArithmetic, DotNet, Vector, 2, 5);
        Judge("Float arithmetic against ISPC", "0.87x of its speed", IsArithmetic, Ispc, Vector, 1 / 1.15);
        Judge("Streaming against an OpenMP loop", "0.90x of its speed", IsStreaming, Loop, Vector, 0.9);
        Judge("Block kernels against the OMP flavor", "5x faster", workload => workload.UsesBlocks, OpenMP, Vector, 5);
        Judge("The OMP flavor against .NET", "never slower", workload => !workload.UsesBlocks, DotNet, OpenMP, 1);
    }

    static Dictionary<string, double> Time(Workload workload, List<string> flavors)
    {
        int size = workload.Sizes.Cpu;
        Data[] data = workload.Make(size);
        Array[] arrays = Array.ConvertAll(data, array => array.Values);
        IntPtr[] addresses = Array.ConvertAll(data, array => array.Address);
        List<(string Name, Action Run)> contenders =
            flavors.ConvertAll(flavor => (flavor, workload.Launcher(Runner(flavor), size, [.. arrays])));
        // Both libraries are built for AVX2.
        if (IsStreaming(workload) && Avx2.IsSupported)
            contenders.Add((Loop, Handwritten.OpenMP.Bind(workload.Baseline, size, addresses)));
        if (IsArithmetic(workload) && Handwritten.Ispc.Exists && Avx2.IsSupported)
            contenders.Add((Ispc, Handwritten.Ispc.Bind(workload.Baseline, size, addresses)));

        Workload.Expect(data, values => workload.Reference(size, values));
        foreach (var (name, run) in contenders) Workload.Check(data, name, run);
        if (!workload.UsesBlocks)
        {
            contenders.Add((DotNet, () => workload.Reference(size, arrays)));
            Measure.WarmUp(contenders[^1].Run);
        }
        double[] medians = Measure.Medians(contenders, contender => Turn(contender.Name, contender.Run));
        GC.KeepAlive(data);
        return contenders.Zip(medians).ToDictionary(pair => pair.First.Name, pair => pair.Second);
    }

    static double Turn(string contender, Action run)
    {
        // The idle threads of OpenMP and of .NET spin for a while, on the cores that the other is about to need.
        const int SettleMilliseconds = 20, WakeMilliseconds = 60, TurnMilliseconds = 20;
        if (contender == DotNet) Thread.Sleep(SettleMilliseconds);
        Measure.Repeat(WakeMilliseconds, run);
        double time = Measure.Repeat(TurnMilliseconds, run);
        if (contender == DotNet) Thread.Sleep(SettleMilliseconds);
        return time;
    }

    void Add(string name, Dictionary<string, double> row)
    {
        times[name] = row;
        if (SpeedUp(name, DotNet, Vector) is { } speedUp) Chart.Add(name, speedUp);
        Report.Row([name, .. Columns.Select(column => row.ContainsKey(column) ? Report.Time(row[column]) : "")]);
    }

    double? SpeedUp(string name, string rival, string flavor) =>
        times.TryGetValue(name, out var row) && row.ContainsKey(rival) && row.ContainsKey(flavor)
            ? row[rival] / row[flavor]
            : null;

    void Judge(string work, string target, Func<Workload, bool> belongs, string rival, string flavor, double least,
        double? leastMean = null)
    {
        string[] names = [.. Workloads.Where(belongs).Select(workload => workload.Name)];
        if (!names.All(times.ContainsKey)) return;
        double[] speedUps = [.. names.Select(name => SpeedUp(name, rival, flavor)).OfType<double>()];
        if (speedUps.Length < names.Length)
        {
            Report.Row(work, target, $"needs {flavor} and {rival}", "skipped");
            return;
        }
        double mean = Measure.GeometricMean(speedUps), worst = speedUps.Min();
        Report.Target(work, target, $"mean {mean:F2}x; lowest {names[Array.IndexOf(speedUps, worst)]} {worst:F2}x",
            worst >= least && mean >= (leastMean ?? 0));
    }
}
