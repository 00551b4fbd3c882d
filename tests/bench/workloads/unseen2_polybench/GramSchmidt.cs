using Hybridizer.Runtime.CUDAImports;

/// <summary>The QR decomposition by modified Gram-Schmidt, which overwrites its matrix.</summary>
public sealed class GramSchmidt() : Unseen(2, "gram_schmidt")
{
    readonly struct Matrix(double[] values, int columns)
    {
        public ref double this[int row, int column] => ref values[row * columns + column];
    }

    [EntryPoint]
    public static void Run(int rows, int columns, double[] matrix, double[] orthogonal, double[] triangular)
    {
        Matrix a = new(matrix, columns), q = new(orthogonal, columns), r = new(triangular, columns);
        for (int k = 0; k < columns; k++)
        {
            double squares = 0;
            for (int i = 0; i < rows; i++) squares += a[i, k] * a[i, k];
            r[k, k] = Math.Sqrt(squares);
            for (int i = 0; i < rows; i++) q[i, k] = a[i, k] / r[k, k];
            Parallel.For(k + 1, columns, j =>
            {
                double projection = 0;
                for (int i = 0; i < rows; i++) projection += q[i, k] * a[i, j];
                r[k, j] = projection;
                for (int i = 0; i < rows; i++) a[i, j] -= q[i, k] * projection;
            });
        }
    }

    public override Sizes Sizes => new(200, 23);

    public override Data[] Make(int n) =>
    [
        Data.Output<double>(Rows(n) * n, i => Signed(i, 1), isAlwaysReset: true), Data.Output<double>(Rows(n) * n),
        Data.Output<double>(n * n),
    ];

    public override object[] Numbers(int n, Data[] data) => [Rows(n), n];

    static int Rows(int n) => n * 3 / 2;
}
