using Hybridizer.Runtime.CUDAImports;

public sealed class Transpose : Workload
{
    [EntryPoint]
    public static void Run(int n, float[] matrix, float[] transposed) =>
        Parallel2D.For(0, n, 0, n, (x, y) => transposed[x * n + y] = matrix[y * n + x]);

    public override Sizes Sizes => new(8192, 67);

    public override Traits Traits => Traits.Parallel2D;

    public override Rival[] Rivals =>
    [
        new(Role.Port, "transpose"), new(Role.ByHand, "transpose_tiled"), new(Role.Best, "transpose_wide"),
        new(Role.Cublas, "transpose_by_cublas"),
    ];

    public override Data[] Make(int n) => [Data.Floats(n * n, 1, from: -1), Data.Output<float>(n * n)];
}
