using Hybridizer.Runtime.CUDAImports;

/// <summary>The shortest paths between all pairs of vertices.</summary>
public sealed class FloydWarshall() : Unseen(1, "floyd_warshall")
{
    const int NoEdge = 1_000_000;

    [EntryPoint]
    public static void Run(int n, int[] distances)
    {
        for (int k = 0; k < n; k++)
        {
            Parallel.For(0, n, i =>
            {
                Span<int> row = distances.AsSpan(i * n, n);
                ReadOnlySpan<int> onward = distances.AsSpan(k * n, n);
                int toMiddle = row[k];
                for (int j = 0; j < row.Length; j++)
                {
                    int through = toMiddle + onward[j];
                    if (through < row[j]) row[j] = through;
                }
            });
        }
    }

    public override Sizes Sizes => new(500, 43);

    public override Data[] Make(int n) =>
    [
        Data.Output(n * n, i => i / n == i % n ? 0 : Below(8, i, 1) == 0 ? 1 + Below(1000, i, 2) : NoEdge,
            isAlwaysReset: true),
    ];
}
