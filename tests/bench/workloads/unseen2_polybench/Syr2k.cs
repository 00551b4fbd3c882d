using Hybridizer.Runtime.CUDAImports;

/// <summary>The symmetric update of rank 2k, on the lower triangle of a matrix.</summary>
public sealed class Syr2k() : Unseen(2, "syr2k")
{
    const float Alpha = 1.5f, Beta = 0.8f;

    [EntryPoint]
    public static void Run(int n, int m, float[] a, float[] b, float[] c) => Parallel2D.For(0, n, 0, n, (j, i) =>
    {
        if (j > i) return;
        ReadOnlySpan<float> ai = Row(a, i, m), aj = Row(a, j, m), bi = Row(b, i, m), bj = Row(b, j, m);
        float sum = 0;
        for (int k = 0; k < m; k++) sum += aj[k] * bi[k] + bj[k] * ai[k];
        c[i * n + j] = Beta * c[i * n + j] + Alpha * sum;
    });

    public override Sizes Sizes => new(1200, 43);

    public override Traits Traits => Traits.Parallel2D;

    public override Rival[] Rivals => [Port, Cublas, new(Role.Cublas, "syr2k_by_gemm")];

    public override Data[] Make(int n) =>
    [
        Data.Floats(n * Columns(n), 1, from: -1), Data.Floats(n * Columns(n), 2, from: -1),
        Data.Output(n * n, i => Signed(i, 3)),
    ];

    public override object[] Numbers(int n, Data[] data) => [n, Columns(n)];

    static int Columns(int n) => n * 5 / 6;

    static ReadOnlySpan<float> Row(float[] matrix, int row, int columns) => matrix.AsSpan(row * columns, columns);
}
