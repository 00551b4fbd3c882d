using Hybridizer.Runtime.CUDAImports;

/// <summary>A matrix times a vector.</summary>
public sealed class Gemv : Workload
{
    [EntryPoint]
    public static void Run(int rows, int columns, float[] matrix, float[] vector, float[] product) =>
        Parallel.For(0, rows, row =>
        {
            float sum = 0;
            for (int column = 0; column < columns; column++) sum += matrix[row * columns + column] * vector[column];
            product[row] = sum;
        });

    public override Sizes Sizes => new(8192, 67);

    public override Rival[] Rivals =>
    [
        new(Role.Port, "gemv"), new(Role.ByHand, "gemv_wide"), new(Role.ByHand, "gemv_ordered"),
        new(Role.Best, "gemv_per_block"), new(Role.Cublas, "gemv_by_cublas"),
    ];

    public override Data[] Make(int side) =>
        [Data.Floats(side * side, 1, from: -1), Data.Floats(side, 2, from: -1), Data.Output<float>(side)];

    public override object[] Numbers(int side, Data[] data) => [side, side];
}
