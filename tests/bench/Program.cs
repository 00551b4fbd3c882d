public static class Program
{
    const int Skipped = 77;

    const string Usage = """
        Usage: benchmarks [gpu|cpu|check] [--rounds N] [--markdown FILE] [--chart FILE] [NAME...]
          gpu    C# kernels beside hand-written CUDA (the default)
          cpu    the CPU flavors beside .NET, ISPC and OpenMP
          check  no times: the C# kernels at small sizes, on the CPU flavors
          NAME   runs only the benchmarks whose name contains it
        """;

    /// <summary>Fails on a wrong result, never on a time.</summary>
    public static int Main(string[] arguments)
    {
        if (Options.Parse(arguments) is not { } options) return Refuse(Usage);
        Measure.Rounds = options.Rounds ?? Measure.Rounds;
        Suite suite = options.Suite switch
        {
            "cpu" => new CpuSuite(),
            "check" => new CheckSuite(),
            _ => new GpuSuite(),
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
        if (suite.Report.HasFailures) return 1;
        if (options.Markdown is not null) File.WriteAllText(options.Markdown, suite.Report.Markdown);
        if (options.Chart is not null) File.WriteAllText(options.Chart, suite.Chart.ToSvg());
        return 0;
    }

    static bool Matches(string name, string filter) => name.Contains(filter, StringComparison.OrdinalIgnoreCase);

    static int Refuse(string message)
    {
        Console.Error.WriteLine(message);
        return 2;
    }

    sealed class Options
    {
        public string Suite = "gpu";
        public int? Rounds;
        public string? Markdown, Chart;
        public readonly List<string> Filters = [];

        public static Options? Parse(string[] arguments)
        {
            Options options = new();
            for (Queue<string> rest = new(arguments); rest.TryDequeue(out string? word);)
            {
                if (word is "gpu" or "cpu" or "check") options.Suite = word;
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
