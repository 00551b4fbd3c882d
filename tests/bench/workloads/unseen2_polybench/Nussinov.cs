using Hybridizer.Runtime.CUDAImports;

/// <summary>The most pairs that the bases of each stretch of an RNA strand can form without crossing.</summary>
public sealed class Nussinov() : Unseen(2, "nussinov")
{
    [EntryPoint]
    public static void Run(byte[] bases, int[,] table)
    {
        int n = bases.Length;
        for (int distance = 1; distance < n; distance++)
        {
            Parallel.For(0, n - distance, i =>
            {
                int j = i + distance;
                int best = distance > 1 ? table[i + 1, j - 1] + (bases[i] + bases[j] == 3 ? 1 : 0) : 0;
                for (int k = i; k < j; k++) best = Math.Max(best, table[i, k] + table[k + 1, j]);
                table[i, j] = best;
            });
        }
    }

    public override Sizes Sizes => new(900, 47);

    public override Data[] Make(int n) => [Data.Input(n, i => (byte)Below(4, i, 1)), Data.Output<int>(n * n)];

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Reshaper.Arrange(arrays, to => [arrays[0], to.Rectangular<int>(data[1], n)]);
}
