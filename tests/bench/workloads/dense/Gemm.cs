using Hybridizer.Runtime.CUDAImports;

/// <summary>The product of square matrices, by the textbook's loops.</summary>
public abstract class Gemm : Workload
{
    protected static Rival Tiled => new(Role.ByHand, "gemm_tiled");

    protected static Rival Cublas => new(Role.Cublas, "gemm_by_cublas");

    public override Sizes Sizes => new(2048, 1024, 37);

    public override Data[] Make(int n) =>
        [Data.Floats(n * n, 1, from: -1), Data.Floats(n * n, 2, from: -1), Data.Output<float>(n * n)];

    public override void Reference(int n, Data[] data) =>
        Matrices.Multiply(n, data[0].As<float>(), data[1].As<float>(), data[2].As<float>());
}

public sealed class GemmRows : Gemm
{
    [EntryPoint]
    public static void Run(int n, float[] a, float[] b, float[] c) => Parallel.For(0, n, row =>
    {
        for (int column = 0; column < n; column++)
        {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
            c[row * n + column] = sum;
        }
    });

    public override Sizes Sizes => base.Sizes with { Cpu = 2048 };

    public override Rival[] Rivals => [new(Role.Port, "gemm_rows"), new(Role.ByHand, "gemm_2d"), Tiled, Cublas];
}

public sealed class Gemm2D : Gemm
{
    [EntryPoint]
    public static void Run(int n, float[] a, float[] b, float[] c) => Parallel2D.For(0, n, 0, n, (column, row) =>
    {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
    });

    public override Traits Traits => Traits.Parallel2D;

    public override Rival[] Rivals => [new(Role.Port, "gemm_2d"), Tiled, Cublas];
}

/// <summary>With the lambda's parameters in the order that most people would try first.</summary>
public sealed class Gemm2DRowFirst : Gemm
{
    [EntryPoint]
    public static void Run(int n, float[] a, float[] b, float[] c) => Parallel2D.For(0, n, 0, n, (row, column) =>
    {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
    });

    public override Traits Traits => Traits.Variant | Traits.Parallel2D;

    public override Rival[] Rivals => [new(Role.Port, "gemm_2d"), Cublas];
}

public sealed class GemmHalf : Gemm
{
    [EntryPoint]
    public static void Run(int n, Half[] a, Half[] b, float[] c) => Parallel2D.For(0, n, 0, n, (column, row) =>
    {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += (float)a[row * n + k] * (float)b[k * n + column];
        c[row * n + column] = sum;
    });

    public override Traits Traits => Traits.Parallel2D;

    public override Rival[] Rivals =>
        [new(Role.Port, "gemm_half"), new(Role.ByHand, "gemm_half_tiled"), new(Role.Cublas, "gemm_half_by_cublas")];

    public override Data[] Make(int n) =>
    [
        Data.Input(n * n, i => (Half)Data.Noise(i, 1, -1, 1)), Data.Input(n * n, i => (Half)Data.Noise(i, 2, -1, 1)),
        Data.Output<float>(n * n),
    ];

    public override void Reference(int n, Data[] data) =>
        Matrices.Multiply(n, Widen(data[0]), Widen(data[1]), data[2].As<float>());

    static float[] Widen(Data halves) => Array.ConvertAll(halves.As<Half>(), half => (float)half);
}
