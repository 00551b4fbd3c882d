public static class CommandLine
{
    const int Skipped = 77;

    const string Usage = """
        Usage: benchmarks [gpu|cpu|check] [--odd-sizes] [--rounds N] [--markdown FILE] [--chart FILE] [NAME...]
          gpu          C# kernels beside hand-written CUDA (the default)
          cpu          the CPU flavors beside .NET, ISPC and OpenMP
          check        no times: the C# kernels at small sizes, on the CPU flavors
          --odd-sizes  sizes that are no multiple of a tile, without the rivals that need one
          NAME         only the benchmarks whose name contains it, or a set: main, tuned, unseen1, unseen2 or programs
        """;

    /// <summary>Fails on a wrong result, never on a time.</summary>
    public static int Run(string[] arguments)
    {
        if (Options.Parse(arguments) is not { } options) return Refuse(Usage);
        Measure.Rounds = options.Rounds ?? Measure.Rounds;
        Suite suite = options.Suite switch
        {
            "cpu" => new CpuSuite { HasOddSizes = options.HasOddSizes },
            "check" => new CheckSuite(),
            _ => new GpuSuite { HasOddSizes = options.HasOddSizes },
        };
        string[] names = [.. suite.Names];
        if (options.Filters.Find(filter => !Array.Exists(names, name => Matches(name, filter))) is { } unknown)
            return Refuse($"No name contains '{unknown}'. The benchmarks are: {string.Join(", ", names)}");
        if (suite.Obstacle is { } obstacle)
        {
            Console.WriteLine($"skipped: {obstacle}");
            return Skipped;
        }

        suite.Run(name => options.Filters.Count == 0 || options.Filters.Exists(filter => Matches(name, filter)));
        if (options.Markdown is not null) File.WriteAllText(options.Markdown, suite.Report.Markdown);
        if (options.Chart is not null) File.WriteAllText(options.Chart, suite.Chart.ToSvg());
        return suite.Report.HasFailures ? 1 : 0;
    }

    static bool Matches(string name, string filter) =>
        name.Contains(filter, StringComparison.OrdinalIgnoreCase) || filter == SetOf(name);

    static string SetOf(string name) =>
        Array.Find(Catalog.Workloads, workload => workload.Name == name)?.Set ?? "programs";

    static int Refuse(string message)
    {
        Console.Error.WriteLine(message);
        return 2;
    }

    sealed class Options
    {
        public string Suite = "gpu";
        public bool HasOddSizes;
        public int? Rounds;
        public string? Markdown, Chart;
        public readonly List<string> Filters = [];

        public static Options? Parse(string[] arguments)
        {
            Options options = new();
            for (Queue<string> rest = new(arguments); rest.TryDequeue(out string? word);)
            {
                if (word is "gpu" or "cpu" or "check") options.Suite = word;
                else if (word == "--odd-sizes") options.HasOddSizes = true;
                else if (!word.StartsWith('-')) options.Filters.Add(word);
                else if (!rest.TryDequeue(out string? value)) return null;
                else if (word == "--markdown") options.Markdown = value;
                else if (word == "--chart") options.Chart = value;
                else if (word == "--rounds" && int.TryParse(value, out int count) && count > 0) options.Rounds = count;
                else return null;
            }
            return options;
        }
    }
}
