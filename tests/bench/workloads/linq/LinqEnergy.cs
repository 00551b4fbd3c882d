using Hybridizer.Runtime.CUDAImports;

/// <summary>The sum of the squares of the positive values in each window, as a query.</summary>
public sealed class LinqEnergy : Workload
{
    const int Window = 32;

    [EntryPoint]
    public static void Run(int window, int[] values, int[] energies) => Parallel.For(0, energies.Length, i =>
        energies[i] = Enumerable.Range(i, window).Select(k => values[k]).Where(x => x > 0).Sum(x => x * x));

    public override Sizes Sizes => new(1 << 22, 1021);

    public override Traits Traits => Traits.Allocates;

    public override Rival[] Rivals => [new(Role.Port, "energy"), new(Role.Best, "energy_sliding")];

    public override Data[] Make(int count) =>
        [Data.Input(count + Window, i => (int)Data.Noise(i, 1) >> 21), Data.Output<int>(count)];

    public override object[] Numbers(int count, Data[] data) => [Window];
}
