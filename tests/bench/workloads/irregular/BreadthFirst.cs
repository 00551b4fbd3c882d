using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Each vertex's distance from one, level by level. The graph is an undirected R-MAT graph, in which a few vertices
/// have very many edges.
/// </summary>
public sealed class BreadthFirst : Workload
{
    const int EdgesPerVertex = 16, Unseen = -1;

    [EntryPoint]
    public static void Run(int source, int[] starts, int[] neighbours, int[] levels, int[] frontier, int[] next,
        int[] found)
    {
        Parallel.For(0, levels.Length, vertex => levels[vertex] = Unseen);
        levels[source] = 0;
        frontier[0] = source;
        for (int level = 1, size = 1; size > 0; level++)
        {
            found[0] = 0;
            Parallel.For(0, size, i =>
            {
                int vertex = frontier[i];
                for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++)
                {
                    int other = neighbours[edge];
                    if (levels[other] < 0 && Interlocked.CompareExchange(ref levels[other], level, Unseen) == Unseen)
                        next[Interlocked.Increment(ref found[0]) - 1] = other;
                }
            });
            size = found[0];
            (frontier, next) = (next, frontier);
        }
    }

    public override Sizes Sizes => new(1 << 20, 1021);

    public override Rival[] Rivals =>
    [
        new(Role.Port, "search"), new(Role.ByHand, "search_per_warp"), new(Role.ByHand, "search_balanced"),
        new(Role.Best, "search_both_ways"),
    ];

    public override Data[] Make(int vertices)
    {
        var edges = new (int From, int To)[EdgesPerVertex * vertices];
        Parallel.For(0, edges.Length, i => edges[i] = Edge(i, vertices));
        int[] starts = new int[vertices + 1], neighbours = new int[2 * edges.Length];
        foreach (var (from, to) in edges)
        {
            starts[from + 1]++;
            starts[to + 1]++;
        }
        for (int vertex = 0; vertex < vertices; vertex++) starts[vertex + 1] += starts[vertex];
        int[] ends = [.. starts];
        foreach (var (from, to) in edges)
        {
            neighbours[ends[from]++] = to;
            neighbours[ends[to]++] = from;
        }
        return
        [
            Data.Input(starts), Data.Input(neighbours), Data.Output<int>(vertices), Data.Scratch<int>(vertices),
            Data.Scratch<int>(vertices), Data.Scratch<int>(1),
        ];
    }

    public override object[] Numbers(int vertices, Data[] data) => [Edge(0, vertices).From];

    /// <summary>Goes down the quarters of the adjacency matrix, with chances of 57, 19, 19 and 5 in 100.</summary>
    static (int From, int To) Edge(int index, int vertices)
    {
        int side = (int)BitOperations.RoundUpToPowerOf2((uint)vertices), row = 0, column = 0;
        uint bits = Data.Noise(index, 1);
        for (int reach = 1; reach < side; reach *= 2)
        {
            bits = Data.Hash(bits + 0x9E3779B9);
            float chance = Data.Fraction(bits);
            int quarter = (chance >= 0.57f ? 1 : 0) + (chance >= 0.76f ? 1 : 0) + (chance >= 0.95f ? 1 : 0);
            (row, column) = (2 * row + quarter / 2, 2 * column + quarter % 2);
        }
        // Otherwise the heavy vertices would lie together.
        int Shuffle(int vertex) => (vertex * 40_503 & side - 1) % vertices;
        return (Shuffle(row), Shuffle(column));
    }
}
