using Hybridizer.Runtime.CUDAImports;

/// <summary>Adds two outer products to a matrix, then multiplies vectors by its transpose and by itself.</summary>
public sealed class Gemver() : Unseen(2, "gemver")
{
    const double Alpha = 1.5, Beta = 1.2;

    [EntryPoint]
    public static void Run(double[,] a, double[] u1, double[] v1, double[] u2, double[] v2, double[] y, double[] z,
        double[] x, double[] w)
    {
        int n = x.Length;
        Parallel.For(0, n, i =>
        {
            for (int j = 0; j < n; j++) a[i, j] += u1[i] * v1[j] + u2[i] * v2[j];
        });
        Parallel.For(0, n, i =>
        {
            for (int j = 0; j < n; j++) x[i] += Beta * a[j, i] * y[j];
            x[i] += z[i];
        });
        Parallel.For(0, n, i =>
        {
            double sum = 0;
            for (int j = 0; j < n; j++) sum += a[i, j] * x[j];
            w[i] += Alpha * sum;
        });
    }

    public override Sizes Sizes => new(4000, 53);

    public override Data[] Make(int n) =>
    [
        Data.Output<double>(n * n, i => Signed(i, 1)),
        .. Enumerable.Range(2, 6).Select(seed => Data.Input<double>(n, i => Signed(i, seed))),
        Data.Output<double>(n), Data.Output<double>(n),
    ];

    public override Job Arrange(int n, Data[] data, object[] arrays) => Reshaper.Arrange(arrays,
        to => [to.Rectangular<double>(data[0], n), .. arrays[1..7], .. data[7..].Select(to.Flat<double>)]);
}
