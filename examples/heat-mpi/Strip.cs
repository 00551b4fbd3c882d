using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>
/// One rank's rows of a square plate, which stay on its GPU. Around them lies a halo, one cell wide: a copy of the
/// neighbour's nearest row, or the plate's rim, which stays at zero.
/// </summary>
sealed class Strip : IDisposable
{
    // Diffusivity times the time step, over the square of the spacing. Above 0.25 the scheme is unstable.
    const double Rate = 0.2;

    readonly HybRunner runner;
    readonly int rank, ranks, firstRow, rows, size;
    readonly DoubleResidentArray cells;
    readonly double[] edge;
    ResidentView2D<double> current, next;

    public Strip(HybRunner runner, int size, int rank, int ranks)
    {
        (this.runner, this.size, this.rank, this.ranks) = (runner, size, rank, ranks);
        firstRow = size * rank / ranks;
        rows = size * (rank + 1) / ranks - firstRow;
        edge = new double[size + 2];
        cells = new DoubleResidentArray(2L * (rows + 2) * (size + 2));
        ResidentView3D<double> grids = cells.As3D(2, rows + 2, size + 2);
        (current, next) = (grids.Plane(0), grids.Plane(1));
    }

    ResidentView2D<double> OwnCells => current[1..^1, 1..^1];

    /// <summary>Sets a disc of the plate to a temperature. Its centre and radius are fractions of the side.</summary>
    public void Heat(double x, double y, double radius, double temperature)
    {
        ResidentView2D<double> own = OwnCells;
        runner.For(0, rows, 0, size, (row, column) =>
        {
            double dx = column - x * size, dy = firstRow + row - y * size;
            if (Math.Sqrt(dx * dx + dy * dy) < radius * size) own[row, column] = temperature;
        });
    }

    public void Step()
    {
        // Even ranks look down first and odd ones up, so that all pairs trade at once.
        int direction = rank % 2 == 0 ? 1 : -1;
        TradeEdges(rank + direction);
        TradeEdges(rank - direction);

        ResidentView2D<double> from = current, to = next;
        runner.For(1, rows + 1, 1, size + 1, (row, column) =>
        {
            double around =
                from[row - 1, column] + from[row + 1, column] + from[row, column - 1] + from[row, column + 1];
            to[row, column] = from[row, column] + Rate * (around - 4 * from[row, column]);
        });
        (current, next) = (next, current);
    }

    // One row leaves the GPU, and one comes to it.
    void TradeEdges(int neighbour)
    {
        if (neighbour < 0 || neighbour >= ranks) return;
        (int own, int halo) = neighbour < rank ? (1, 0) : (rows, rows + 1);
        current.Row(own).CopyTo(edge);
        Ranks.Swap(edge, edge.Length, neighbour);
        current.Row(halo).CopyFrom(edge);
    }

    public double Hottest() => runner.Max(OwnCells);

    /// <summary>Writes these rows into their place in a file of the whole plate, which all ranks share.</summary>
    public void Save(string path)
    {
        using var file = new FileStream(path, FileMode.OpenOrCreate, FileAccess.Write, FileShare.Write);
        file.SetLength((long)size * size * sizeof(double));
        file.Position = (long)firstRow * size * sizeof(double);
        for (int row = 0; row < rows; row++) file.Write(MemoryMarshal.AsBytes<double>(OwnCells.Row(row).ToArray()));
    }

    public void Dispose() => cells.Dispose();
}
