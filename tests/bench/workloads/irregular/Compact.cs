using Hybridizer.Runtime.CUDAImports;

/// <summary>Keeps the positive values, which are about half, in any order.</summary>
public sealed class Compact : Workload
{
    [EntryPoint]
    public static void Run(int[] values, int[] kept, int[] count) => Parallel.For(0, values.Length, i =>
    {
        if (values[i] > 0) kept[Interlocked.Increment(ref count[0]) - 1] = values[i];
    });

    public override Sizes Sizes => new(1 << 25, 4093);

    public override Rival[] Rivals =>
        [new(Role.Port, "compact"), new(Role.ByHand, "compact_per_block"), new(Role.Best, "compact_by_cub")];

    public override Data[] Make(int n) =>
        [Data.Input(n, i => (int)Data.Noise(i, 1)), Data.Output<int>(n), Data.Output<int>(1, isAlwaysReset: true)];

    public override object[] Numbers(int n, Data[] data) => [];

    public override void Reference(int n, Data[] data)
    {
        int[] kept = data[1].As<int>(), count = data[2].As<int>();
        foreach (int value in data[0].As<int>())
        {
            if (value > 0) kept[count[0]++] = value;
        }
    }

    public override double Error(Data[] data, bool isStrict)
    {
        int count = data[2].Expected<int>()[0];
        bool isSame = Digest(data[1].As<int>().AsSpan(0, count)) == Digest(data[1].Expected<int>().AsSpan(0, count));
        return isSame ? data[2].Error() : double.PositiveInfinity;
    }

    /// <summary>Does not depend on their order.</summary>
    static ulong Digest(ReadOnlySpan<int> values)
    {
        ulong digest = 0;
        foreach (int value in values) digest += Data.Hash((uint)value);
        return digest;
    }
}
