using Hybridizer.Runtime.CUDAImports;

/// <summary>The median of the positive values in each window.</summary>
public abstract class Median : Workload
{
    const int Window = 32;

    public override Sizes Sizes => new(1 << 22, 1021);

    public override Traits Traits => Traits.Allocates;

    public override Rival[] Rivals => [new(Role.Port, "median"), new(Role.Best, "median_by_network")];

    public override Data[] Make(int count) =>
        [Data.Input(count + Window, i => (int)Data.Noise(i, 1)), Data.Output<int>(count)];

    public override object[] Numbers(int count, Data[] data) => [Window];
}

/// <summary>By insertion into a new array.</summary>
public sealed class MedianArray : Median
{
    [EntryPoint]
    public static void Run(int window, int[] values, int[] medians) => Parallel.For(0, medians.Length, i =>
    {
        var sorted = new int[window];
        int count = 0;
        for (int k = 0; k < window; k++)
        {
            int value = values[i + k], place = count;
            if (value <= 0) continue;
            for (count++; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
            sorted[place] = value;
        }
        medians[i] = count == 0 ? 0 : sorted[count / 2];
    });
}

public sealed class MedianList : Median
{
    [EntryPoint]
    public static void Run(int window, int[] values, int[] medians) => Parallel.For(0, medians.Length, i =>
    {
        var positive = new List<int>();
        for (int k = 0; k < window; k++)
        {
            if (values[i + k] > 0) positive.Add(values[i + k]);
        }
        positive.Sort();
        medians[i] = positive.Count == 0 ? 0 : positive[positive.Count / 2];
    });
}
