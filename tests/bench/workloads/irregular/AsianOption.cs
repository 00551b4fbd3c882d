using Hybridizer.Runtime.CUDAImports;

/// <summary>The payoffs of a call on the mean price along random paths.</summary>
public sealed class AsianOption : Workload
{
    // As in handwritten/random.cuh.
    const int Seed = 42, Steps = 128;
    const float Strike = 100, Drift = 0.0002f, Volatility = 0.02f;

    [EntryPoint]
    public static void Run(int steps, float[] payoffs) => Parallel.For(0, payoffs.Length, path =>
    {
        var random = new HybRandom(Seed, (ulong)path);
        float price = Strike, sum = 0;
        for (int step = 0; step < steps; step++)
        {
            price *= MathF.Exp(Drift + Volatility * random.NextNormalSingle());
            sum += price;
        }
        payoffs[path] = Math.Max(sum / steps - Strike, 0);
    });

    public override Sizes Sizes => new(1 << 20, 1021);

    public override Rival[] Rivals => [new(Role.Port, "asian_option"), new(Role.Best, "asian_option_by_fours")];

    // Each platform has its own Exp, Log and Cos. The best rival draws other numbers, so only its price can be
    // compared, whose standard error is 0.2%.
    public override Tolerances Tolerances => new(1e-4, 1e-2);

    public override Data[] Make(int paths) => [Data.Output<float>(paths)];

    public override object[] Numbers(int paths, Data[] data) => [Steps];

    public override double Error(Data[] data, bool isStrict) =>
        isStrict ? data.Error() : Math.Abs(data[0].As<float>().Average() / data[0].Expected<float>().Average() - 1);
}
