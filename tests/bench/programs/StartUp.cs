using System.Diagnostics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>From the start of a process to its first result, for the programs of hello/.</summary>
public sealed class StartUp : ProgramBenchmark
{
    const string Result = "11 22 33";

    double ratio;

    public override IEnumerable<(string, string)> Run(HybRunner runner, cudaStream_t stream)
    {
        (string Name, Func<double> Time)[] contenders =
        [
            ("CUDA C++", () => Time("hello_cuda", "", Result)),
            ("An empty .NET program", () => Time("hello_csharp", "empty", null)),
            ("C#", () => Time("hello_csharp", "", Result)),
        ];
        double[] times = Measure.Medians(contenders, contender => contender.Time(), Measure.Rounds / 4 * 2 + 1);
        ratio = times[2] / (times[0] + times[1]);
        return contenders.Zip(times, (contender, time) => (contender.Name, $"{time:F0} ms"));
    }

    public override void Judge(Report report) =>
        report.Target("Hello World, start to first result", "within 1.3x of CUDA C++ plus empty .NET",
            Report.Ratio(ratio), ratio <= 1.3);

    /// <param name="expected">The first line, or null to wait for the end of a program that prints none.</param>
    static double Time(string program, string argument, string? expected)
    {
        using Process process = new();
        process.StartInfo = new(Path.Join(AppContext.BaseDirectory, program), argument);
        process.StartInfo.RedirectStandardOutput = true;
        process.StartInfo.Environment["HYBRIDIZER_FLAVOR"] = "CUDA";
        string? line = null;
        double milliseconds = Measure.OnHost(() =>
        {
            process.Start();
            line = process.StandardOutput.ReadLine();
        });
        process.WaitForExit();
        return line == expected && process.ExitCode == 0
            ? milliseconds
            : throw new InvalidDataException($"{program} printed '{line}' and exited with {process.ExitCode}");
    }
}
