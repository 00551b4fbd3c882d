using Hybridizer.Runtime.CUDAImports;

/// <summary>The cheapest way down a grid to each cell of its last row, by straight and diagonal steps.</summary>
public sealed class Pathfinder() : Unseen(1, "pathfinder")
{
    // Odd, so that the result ends in the first of the two rows of costs.
    const int Rows = 101;

    [EntryPoint]
    public static void Run(int[][] wall, int[] costs, int[] next)
    {
        int columns = costs.Length;
        Array.Copy(wall[0], costs, columns);
        for (int t = 1; t < wall.Length; t++)
        {
            int[] row = wall[t];
            Parallel.For(0, columns, x =>
            {
                int least = costs[x];
                if (x > 0) least = Math.Min(least, costs[x - 1]);
                if (x < columns - 1) least = Math.Min(least, costs[x + 1]);
                next[x] = row[x] + least;
            });
            (costs, next) = (next, costs);
        }
    }

    public override Sizes Sizes => new(500_000, 1003);

    public override Data[] Make(int n) =>
        [Data.Input(Rows * n, i => Below(10, i, 1)), Data.Output<int>(n), Data.Scratch<int>(n)];

    public override object[] Numbers(int n, Data[] data) => [Rows];

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Reshaper.Arrange(arrays, to => [to.Jagged<int>(data[0], n), arrays[1], arrays[2]]);
}
