using Hybridizer.Runtime.CUDAImports;

/// <summary>Multiplies a matrix, in place, by the transpose of a lower triangle with ones on its diagonal.</summary>
public sealed class Trmm() : Unseen(2, "trmm")
{
    const float Alpha = 1.5f;

    [EntryPoint]
    public static void Run(int rows, int columns, float[] a, float[] b) => Parallel.For(0, columns, j =>
    {
        for (int i = 0; i < rows; i++)
        {
            float sum = b[i * columns + j];
            for (int k = i + 1; k < rows; k++) sum += a[k * rows + i] * b[k * columns + j];
            b[i * columns + j] = Alpha * sum;
        }
    });

    public override Sizes Sizes => new(900, 41);

    public override Rival[] Rivals => [Port, Cublas, new(Role.Cublas, "trmm_by_gemm")];

    public override Data[] Make(int n) =>
        [Data.Floats(n * n, 1, from: -1), Data.Output(n * Columns(n), i => Signed(i, 2), isAlwaysReset: true)];

    public override object[] Numbers(int n, Data[] data) => [n, Columns(n)];

    static int Columns(int n) => n * 6 / 5;
}
