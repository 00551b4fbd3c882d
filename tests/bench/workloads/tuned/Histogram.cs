using Hybridizer.Runtime.CUDAImports;

/// <summary>How often each byte occurs. As in a picture, the middle values are the most common.</summary>
public sealed class Histogram : Workload
{
    const int Bins = 256;

    [EntryPoint]
    public static void Run(int count, int[] bins, byte[] values) =>
        Parallel.For(0, count, i => Interlocked.Increment(ref bins[values[i]]));

    public override Sizes Sizes => new(1 << 27, 0, 10_007);

    public override Traits Traits => Traits.Tuned;

    public override Rival[] Rivals => [new(Role.Port, "histogram"), new(Role.Best, "histogram_by_cub")];

    public override Data[] Make(int count) =>
        [Data.Output<int>(Bins), Data.Input(count, i => (byte)(Data.Noise(i, 1) % 128 + Data.Noise(i, 2) % 129))];

    public override void Reference(int count, Data[] data)
    {
        int[] bins = data[0].As<int>();
        foreach (byte value in data[1].As<byte>()) bins[value]++;
    }
}
