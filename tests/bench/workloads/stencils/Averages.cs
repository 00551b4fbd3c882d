using Hybridizer.Runtime.CUDAImports;

/// <summary>The mean of each point's four neighbours, in arrays of two dimensions.</summary>
public abstract class Average(string port) : Workload
{
    public override Sizes Sizes => new(8192, 67);

    public override Traits Traits => Traits.Parallel2D;

    public override Rival[] Rivals => [new(Role.Port, port), new(Role.Best, "average_wide")];

    public override Data[] Make(int n) => [Data.Floats(n * n, 1), Data.Output<float>(n * n)];
}

public sealed class StencilRectangular() : Average("average_rectangular")
{
    [EntryPoint]
    public static void Run(float[,] grid, float[,] next) =>
        Parallel2D.For(1, grid.GetLength(0) - 1, 1, grid.GetLength(1) - 1,
            (x, y) => next[y, x] = 0.25f * (grid[y - 1, x] + grid[y + 1, x] + grid[y, x - 1] + grid[y, x + 1]));

    public override Job Arrange(int n, Data[] data, object[] arrays)
    {
        float[,] grid = new float[n, n], next = new float[n, n];
        int bytes = (int)data[0].Bytes;
        Buffer.BlockCopy(data[0].Values, 0, grid, 0, bytes);
        return Job.Of(grid, next) with
        {
            Graphs = [grid, next],
            Collect = () => Buffer.BlockCopy(next, 0, data[1].Values, 0, bytes),
        };
    }
}

public sealed class StencilJagged() : Average("average_jagged")
{
    [EntryPoint]
    public static void Run(int n, float[][] grid, float[][] next) => Parallel2D.For(1, n - 1, 1, n - 1,
        (x, y) => next[y][x] = 0.25f * (grid[y - 1][x] + grid[y + 1][x] + grid[y][x - 1] + grid[y][x + 1]));

    public override Job Arrange(int n, Data[] data, object[] arrays)
    {
        float[][] grid = new float[n][], next = new float[n][];
        Parallel.For(0, n, y => (grid[y], next[y]) = (data[0].As<float>()[(y * n)..((y + 1) * n)], new float[n]));
        return Job.Of(n, grid, next) with
        {
            Graphs = [grid, next],
            Collect = () => Parallel.For(0, n, y => next[y].CopyTo(data[1].Values, y * n)),
        };
    }
}
