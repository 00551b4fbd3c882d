using Hybridizer.Runtime.CUDAImports;

/// <summary>A primitive has no kernel. It returns when its work is done, so its rivals wait too.</summary>
public abstract class FloatPrimitive : Workload
{
    protected static ResidentArrayGeneric<float> Resident(object array)
    {
        if (array is not float[] values) return (ResidentArrayGeneric<float>)array;
        ResidentArrayGeneric<float> copy = new(values.Length);
        values.CopyTo(copy.AsSpan());
        return copy;
    }
}

public sealed class PrimitiveSum : FloatPrimitive
{
    float total;

    public override Sizes Sizes => new(1 << 26, 0, 4093);

    public override Rival[] Rivals => [new(Role.Port, "sum_floats"), new(Role.Best, "sum_floats_by_cub")];

    // The right sum is taken in doubles.
    public override Tolerances Tolerances => new(1e-5, 1e-5);

    public override Data[] Make(int count) => [Data.Floats(count, 1), Data.Output<float>(1, isAlwaysReset: true)];

    public override Job Arrange(int count, Data[] data, object[] arrays) =>
        Job.Of(Resident(arrays[0])) with { Collect = () => (data[1].As<float>()[0], total) = (total, 0) };

    public override void Reference(int count, Data[] data) => data[1].As<float>()[0] = data[0].As<float>().Sum();

    public override Action Launcher(HybRunner runner, int count, Job job) =>
        () => total = runner.Sum(Resident(job.Launches[0][0]));
}

public sealed class PrimitiveSort : FloatPrimitive
{
    // Noise has this many different values.
    const int Ranks = 1 << 24;

    public override Sizes Sizes => new(1 << 24, 0, 4093);

    public override Rival[] Rivals => [new(Role.Port, "sort_floats_by_thrust"), new(Role.Best, "sort_floats_by_cub")];

    public override Tolerances Tolerances => new(Loose: 0);

    // CUB does not sort in place, so it reads a second copy.
    public override Data[] Make(int count) =>
        [Data.Output(count, i => Data.Noise(i, 1, -1, 1), isAlwaysReset: true), Data.Floats(count, 1, from: -1)];

    public override Job Arrange(int count, Data[] data, object[] arrays)
    {
        ResidentArrayGeneric<float> keys = Resident(arrays[0]);
        return Job.Of(keys) with
        {
            Collect = keys == arrays[0] ? null : () => keys.AsReadOnlySpan().CopyTo(data[0].As<float>()),
        };
    }

    // Counting them takes a tenth of the time of Array.Sort.
    public override void Reference(int count, Data[] data)
    {
        float[] keys = data[0].As<float>();
        byte[] copies = new byte[Ranks];
        foreach (float key in keys) copies[(int)((key + 1) * (Ranks / 2))]++;
        for (int rank = 0, place = 0; rank < Ranks; rank++)
        {
            for (int copy = 0; copy < copies[rank]; copy++) keys[place++] = rank / (float)(Ranks / 2) - 1;
        }
    }

    public override Action Launcher(HybRunner runner, int count, Job job) =>
        () => runner.Sort(Resident(job.Launches[0][0]));
}
