using Hybridizer.Runtime.CUDAImports;

/// <summary>y[i] += 2 * x[i] on ordinary arrays so small that the cost of a call is most of the time.</summary>
public sealed class SmallArrays : ProgramBenchmark
{
    const int CallsPerRound = 20;

    [EntryPoint]
    public static void AddTwice(int count, float[] x, float[] y) => Parallel.For(0, count, i => y[i] += 2 * x[i]);

    public override IEnumerable<(string, string)> Run(HybRunner runner, cudaStream_t stream) =>
        [.. Time(runner, stream, 1000), .. Time(runner, stream, 100_000)];

    static IEnumerable<(string, string)> Time(HybRunner runner, cudaStream_t stream, int count)
    {
        Data[] data = [Data.Floats(count, 1), Data.Output<float>(count)];
        float[] x = data[0].As<float>(), y = data[1].As<float>();
        var addTwice = runner.Bind(AddTwice);
        Action Cuda(string function) =>
            Handwritten.Cuda.Bind(function, count, [data[0].Address, data[1].Address], stream);
        (string Name, Action Run)[] contenders =
        [
            ("CUDA, `cudaMemcpy`", Cuda("add_twice_by_copies")), ("CUDA, mapped memory", Cuda("add_twice_mapped")),
            ("C#", () => addTwice(count, x, y)),
        ];
        data.Expect(() => AddTwice(count, x, y));
        foreach (var (name, run) in contenders) data.Check(name, run);
        Measure.WarmUp(contenders[^1].Run);
        double[] times = Measure.Medians(contenders, contender => Measure.OnHost(() =>
        {
            for (int call = 0; call < CallsPerRound; call++) contender.Run();
        }) * 1000 / CallsPerRound);
        return contenders.Zip(times, (contender, time) => ($"{contender.Name}, {count:N0} floats", $"{time:F1} us"));
    }
}
