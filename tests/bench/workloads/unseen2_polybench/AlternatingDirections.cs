using Hybridizer.Runtime.CUDAImports;

/// <summary>Implicit steps of diffusion, each a tridiagonal system for every column and then for every row.</summary>
public sealed class AlternatingDirections() : Unseen(2, "alternating_directions")
{
    const int Steps = 10;

    [EntryPoint]
    public static void Run(int steps, double[][] u, double[][] v, double[][] p, double[][] q)
    {
        int n = u.Length;
        double a = -(double)n * n / steps, b = 1 - 2 * a, d = a / 2, e = 1 - 2 * d;
        for (int t = 0; t < steps; t++)
        {
            Parallel.For(1, n - 1, i =>
            {
                p[i][0] = 0;
                q[i][0] = v[0][i] = v[n - 1][i] = 1;
                for (int j = 1; j < n - 1; j++)
                {
                    double pivot = a * p[i][j - 1] + b;
                    p[i][j] = -a / pivot;
                    q[i][j] = ((1 + 2 * d) * u[j][i] - d * (u[j][i - 1] + u[j][i + 1]) - a * q[i][j - 1]) / pivot;
                }
                for (int j = n - 2; j >= 1; j--) v[j][i] = p[i][j] * v[j + 1][i] + q[i][j];
            });
            Parallel.For(1, n - 1, i =>
            {
                p[i][0] = 0;
                q[i][0] = u[i][0] = u[i][n - 1] = 1;
                for (int j = 1; j < n - 1; j++)
                {
                    double pivot = d * p[i][j - 1] + e;
                    p[i][j] = -d / pivot;
                    q[i][j] = ((1 + 2 * a) * v[i][j] - a * (v[i - 1][j] + v[i + 1][j]) - d * q[i][j - 1]) / pivot;
                }
                for (int j = n - 2; j >= 1; j--) u[i][j] = p[i][j] * u[i][j + 1] + q[i][j];
            });
        }
    }

    public override Sizes Sizes => new(1000, 37);

    public override Data[] Make(int n) =>
    [
        Data.Output<double>(n * n, i => Data.Noise(i, 1, 0, 2)),
        .. Enumerable.Range(0, 3).Select(_ => Data.Scratch<double>(n * n)),
    ];

    public override object[] Numbers(int n, Data[] data) => [Steps];

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Reshaper.Arrange(arrays, to => [Steps, .. data.Select(each => to.Jagged<double>(each, n))]);
}
