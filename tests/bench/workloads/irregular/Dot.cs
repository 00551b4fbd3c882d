using Hybridizer.Runtime.CUDAImports;

/// <summary>A dot product with local state.</summary>
public sealed class Dot : Workload
{
    [EntryPoint]
    public static void Run(float[] x, float[] y, float[] total) => Parallel.For(0, x.Length, () => 0f,
        (i, _, sum) => sum + x[i] * y[i], sum => CUDAIntrinsics.AtomicAdd(ref total[0], sum));

    public override Sizes Sizes => new(1 << 26, 4093);

    public override Rival[] Rivals =>
        [new(Role.Port, "dot_product"), new(Role.ByHand, "dot_per_block"), new(Role.Cublas, "dot_by_cublas")];

    // The order of the additions is open, and the terms nearly cancel.
    public override Tolerances Tolerances => new(1e-2, 1e-2);

    public override Data[] Make(int n) =>
        [Data.Floats(n, 1, from: -1), Data.Floats(n, 2, from: -1), Data.Output<float>(1, isAlwaysReset: true)];

    public override object[] Numbers(int n, Data[] data) => [];

    public override void Reference(int n, Data[] data)
    {
        float[] x = data[0].As<float>(), y = data[1].As<float>();
        double sum = 0;
        for (int i = 0; i < n; i++) sum += (double)x[i] * y[i];
        data[2].As<float>()[0] = (float)sum;
    }
}
