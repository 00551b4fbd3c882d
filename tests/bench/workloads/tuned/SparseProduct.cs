using Hybridizer.Runtime.CUDAImports;

/// <summary>A matrix in compressed rows, of 4 to 28 entries near the diagonal, times a vector.</summary>
public sealed class SparseProduct : Workload
{
    const int Band = 2048;

    [EntryPoint]
    public static void Run(int rows, float[] product, int[] starts, int[] columns, float[] entries, float[] vector) =>
        Parallel.For(0, rows, row =>
        {
            float sum = 0;
            for (int k = starts[row]; k < starts[row + 1]; k++) sum += entries[k] * vector[columns[k]];
            product[row] = sum;
        });

    public override Sizes Sizes => new(1 << 21, 1 << 19, 1009);

    public override Traits Traits => Traits.Tuned;

    public override Rival[] Rivals => [new(Role.Port, "sparse_product")];

    public override Data[] Make(int rows)
    {
        int[] starts = new int[rows + 1];
        for (int row = 0; row < rows; row++) starts[row + 1] = starts[row] + 4 + (int)(Data.Noise(row, 1) % 25);
        int count = starts[rows];
        return
        [
            Data.Output<float>(rows), Data.Input(rows + 1, row => starts[row]),
            Data.Input(count, k => (int)(((long)k * rows / count + Data.Noise(k, 2) % Band) % rows)),
            Data.Input(count, k => Data.Noise(k, 3, -1, 1)), Data.Input(rows, i => Data.Noise(i, 4, -1, 1)),
        ];
    }
}
