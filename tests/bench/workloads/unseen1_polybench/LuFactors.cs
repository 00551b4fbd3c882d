using Hybridizer.Runtime.CUDAImports;

/// <summary>Factors a diagonally dominant matrix into a lower and an upper triangle, without pivoting.</summary>
public sealed class LuFactors() : Unseen(1, "lu_factors")
{
    public sealed class Matrix(int rows, int columns, double[] values)
    {
        public int Rows => rows;

        public int Columns => columns;

        public double this[int row, int column]
        {
            get => values[row * columns + column];
            set => values[row * columns + column] = value;
        }
    }

    [EntryPoint]
    public static void Run(Matrix a, Matrix lu)
    {
        Parallel.For(0, a.Rows, i =>
        {
            for (int j = 0; j < a.Columns; j++) lu[i, j] = a[i, j];
        });
        for (int k = 0; k < lu.Rows - 1; k++) Eliminate(lu, k);
    }

    public override Sizes Sizes => new(600, 41);

    public override Data[] Make(int n) =>
        [Data.Input<double>(n * n, i => Signed(i, 1) + (i / n == i % n ? n : 0)), Data.Output<double>(n * n)];

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Reshaper.Arrange(arrays, to => [.. data.Select(each => new Matrix(n, n, to.Flat<double>(each)))]);

    static void Eliminate(Matrix m, int pivot) => Parallel.For(pivot + 1, m.Rows, i =>
    {
        double factor = m[i, pivot] / m[pivot, pivot];
        m[i, pivot] = factor;
        for (int j = pivot + 1; j < m.Columns; j++) m[i, j] -= factor * m[pivot, j];
    });
}
