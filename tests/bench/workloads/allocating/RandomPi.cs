using Hybridizer.Runtime.CUDAImports;

/// <summary>Counts the random points that fall in a circle, with a new generator in each iteration.</summary>
public sealed class RandomPi : Workload
{
    const int Samples = 512;

    [EntryPoint]
    public static void Run(int samples, int[] hits) => Parallel.For(0, hits.Length, seed =>
    {
        var random = new Random(seed);
        int inside = 0;
        for (int sample = 0; sample < samples; sample++)
        {
            double x = random.NextDouble(), y = random.NextDouble();
            if (x * x + y * y < 1) inside++;
        }
        hits[seed] = inside;
    });

    public override Sizes Sizes => new(1 << 19, 251);

    public override Traits Traits => Traits.Allocates;

    public override Rival[] Rivals =>
        [new(Role.Port, "count_hits"), new(Role.ByHand, "count_hits_shared"), new(Role.Best, "count_hits_by_philox")];

    // The best rival has another generator, so only its estimate can be compared.
    public override Tolerances Tolerances => new(Loose: 1e-3);

    public override Data[] Make(int seeds) => [Data.Output<int>(seeds)];

    public override object[] Numbers(int seeds, Data[] data) => [Samples];

    public override double Error(Data[] data, bool isStrict) =>
        isStrict ? data.Error() : Math.Abs(data[0].As<int>().Average() / data[0].Expected<int>().Average() - 1);
}
