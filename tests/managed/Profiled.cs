using System.Diagnostics;
using System.Text.Json;
using System.Text.RegularExpressions;
using Hybridizer.Runtime.CUDAImports;

// Runs itself under the profiler, and checks the table, the advice and the timeline.
static class Profiled
{
    const int Length = 1000, Rounds = 21;

    public sealed class Filter
    {
        public double[] Weights { get; } = Ramp(3);
    }

    static readonly double[] Table = Ramp(5);

    [EntryPoint]
    static void Mix(double[] total, double[] fresh, double[] constant, Filter filter) =>
        Parallel.For(0, Length, i => total[i] += fresh[i] + constant[i] + filter.Weights[i] + Table[i]);

    [EntryPoint]
    static void Größer(IntResidentArray values) => Parallel.For(0, Length, i => values[i]++);

    // Each step needs the one before, so no processor does them in a millisecond.
    [EntryPoint]
    static void Crawl(double[] result)
    {
        double value = result[0];
        for (int step = 0; step < 3_000_000; step++) value = Math.Sqrt(value + 2);
        result[0] = value;
    }

    [EntryPoint]
    static void Cramped(double[] result) => Parallel.For(0, 1, _ => Crawl(result));

    static double[] Ramp(double step) => [.. Enumerable.Range(0, Length).Select(i => i * step)];

    static void Work()
    {
        HybRunner runner = HybRunner.Cuda();
        double[] total = Ramp(1), constant = Ramp(2);
        var filter = new Filter();
        for (int round = 0; round < Rounds; round++) runner.Bind(Mix)(total, Ramp(-1 - round), constant, filter);

        using var values = new IntResidentArray(Length) { [0] = 1 };
        using HybRecording increment = runner.Record(() => runner.Bind(Größer)(values));
        for (int round = 0; round < Rounds; round++) increment.Replay();
        Console.WriteLine(values[0]);

        runner.Bind(Crawl)(new double[1]);
        runner.Bind(Cramped, 1, 32)(new double[1]);
    }

    static (string Output, string Errors) Run(params (string Name, string Value)[] variables)
    {
        var start = new ProcessStartInfo(Environment.ProcessPath!, "work")
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        foreach (var (name, value) in variables) start.Environment[name] = value;
        using Process process = Process.Start(start)!;
        string errors = process.StandardError.ReadToEnd();
        return (process.StandardOutput.ReadToEnd(), errors);
    }

    static void Require(bool condition, string what, string text)
    {
        if (!condition) throw new InvalidDataException($"Expected {what} in:\n{text}");
    }

    static void CheckProfile(string profile, bool onGpu)
    {
        const string Time = @" +\d+\.\d{3}", None = " +- +-";
        string was = onGpu ? "was" : "would on a GPU be";
        List<string> lines = onGpu
            ?
            [
                $@"Profiled\.Mix +CUDA +21{Time} +84\d\.\d kB{Time} +1\d\d\.\d kB{Time} +\d+%",
                $@"Profiled\.Größer +CUDA +21{Time}.*%",
                $@"\(outside launches\) +- +- +-.* 4\.0 kB{Time} +-",
            ]
            : [$@"Profiled\.Mix +OMP +21{Time}{None}{None} +-", $@"Profiled\.Größer +OMP +21{Time}{None}{None} +-"];
        foreach (string name in new[] { "total", "constant", "filter.Weights", "Table" })
            lines.Add($@"Profiled\.Mix: '{name}' {was} uploaded unchanged 20 times \(160\.0 kB\): keep it resident");
        if (onGpu)
            lines.AddRange([@"Profiled\.Crawl: it runs on one GPU thread.*", @"Profiled\.Cramped: .*set no shape"]);
        foreach (string line in lines) Require(Regex.IsMatch(profile, $"(?m)^  {line}$"), line, profile);
        Require(!profile.Contains("fresh") && !profile.Contains("Größer:"), "no advice that is not due", profile);
    }

    static void CheckTimeline(string text, bool onGpu)
    {
        var events = JsonDocument.Parse(text).RootElement.EnumerateArray().ToLookup(
            each => each.GetProperty("name").GetString()!,
            each => (Start: each.GetProperty("ts").GetDecimal(), Length: each.GetProperty("dur").GetDecimal()));
        (string Outer, string Inner)[] nested =
        [
            ("Profiled.Mix", "kernel Profiled.Mix"),
            ("replay", "Profiled.Größer"),
            ("Profiled.Mix", "upload Profiled.Mix (filter, total, fresh, constant, filter.Weights, Table)"),
        ];
        foreach (var (outer, inner) in nested[..(onGpu ? 3 : 2)])
        {
            Require(events[inner].Count() == Rounds, $"{Rounds} of '{inner}'", text);
            Require(events[outer].Zip(events[inner]).All(pair => pair.First.Start <= pair.Second.Start
                    && pair.Second.Start + pair.Second.Length <= pair.First.Start + pair.First.Length),
                $"'{inner}' inside '{outer}'", text);
        }
    }

    static void Main(string[] arguments)
    {
        if (arguments is ["work"])
        {
            Work();
            return;
        }
        bool onGpu = HybRunner.Cuda().Flavor == "CUDA";
        string timeline = Path.GetTempFileName();
        var (output, profile) = Run(("HYBRIDIZER_PROFILE", "1"), ("HYBRIDIZER_TIMELINE", timeline));
        string text = File.ReadAllText(timeline);
        File.Delete(timeline);
        Require(output == "22\n", "the program's result", output + profile);
        CheckProfile(profile, onGpu);
        CheckTimeline(text, onGpu);

        string errors = Run().Errors;
        Require(errors == "", "silence", errors);
        errors = Run(("HYBRIDIZER_TIMELINE", Path.Join(timeline, "absent.json"))).Errors;
        Require(errors.Contains("absent.json, which HYBRIDIZER_TIMELINE names"), "a refusal", errors);
    }
}
