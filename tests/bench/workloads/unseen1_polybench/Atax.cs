using Hybridizer.Runtime.CUDAImports;

/// <summary>A matrix's transpose times its product with a vector.</summary>
public sealed class Atax() : Unseen(1, "atax")
{
    [EntryPoint]
    public static void Run(int rows, int columns, float[] a, float[] x, float[] ax, float[] y)
    {
        Parallel.For(0, rows, i =>
        {
            ax[i] = 0;
            for (int j = 0; j < columns; j++) ax[i] += a[i * columns + j] * x[j];
        });
        Parallel.For(0, columns, j =>
        {
            float sum = 0;
            for (int i = 0; i < rows; i++) sum += a[i * columns + j] * ax[i];
            y[j] = sum;
        });
    }

    public override Sizes Sizes => new(5700, 61);

    public override Rival[] Rivals => [Port, Tuned, Cublas];

    public override Data[] Make(int n) =>
    [
        Data.Floats(n * Columns(n), 1, from: -1), Data.Floats(Columns(n), 2, from: -1), Data.Scratch<float>(n),
        Data.Output<float>(Columns(n)),
    ];

    public override object[] Numbers(int n, Data[] data) => [n, Columns(n)];

    static int Columns(int n) => n * 21 / 19;
}
