using Hybridizer.Runtime.CUDAImports;

/// <summary>The mean prediction of a forest of regression trees, for each row of a table.</summary>
public sealed class DecisionForest() : Unseen(1, "decision_forest")
{
    const int Features = 28, Trees = 100, NodesPerTree = 2047;

    /// <param name="Feature">Negative in a leaf.</param>
    /// <param name="Value">The threshold, or a leaf's prediction.</param>
    public readonly record struct Node(int Feature, float Value, int Left, int Right)
    {
        public bool IsLeaf => Feature < 0;
    }

    public sealed class Tree(Node[] nodes)
    {
        public float Predict(ReadOnlySpan<float> row)
        {
            Node node = nodes[0];
            while (!node.IsLeaf) node = nodes[row[node.Feature] <= node.Value ? node.Left : node.Right];
            return node.Value;
        }
    }

    [EntryPoint]
    public static void Run(int features, Tree[] forest, float[] table, float[] predictions) =>
        Parallel.For(0, predictions.Length, i =>
        {
            ReadOnlySpan<float> row = table.AsSpan(i * features, features);
            float sum = 0;
            foreach (Tree tree in forest) sum += tree.Predict(row);
            predictions[i] = sum / forest.Length;
        });

    public override Sizes Sizes => new(300_000, 301);

    public override Data[] Make(int n) =>
        [Data.Input(Trees * NodesPerTree, MakeNode), Data.Floats(n * Features, 1), Data.Output<float>(n)];

    public override object[] Numbers(int n, Data[] data) => [Features, Trees, NodesPerTree];

    public override Job Arrange(int n, Data[] data, object[] arrays) => Reshaper.Arrange(arrays, to =>
        [Features, Array.ConvertAll(to.Jagged<Node>(data[0], NodesPerTree), nodes => new Tree(nodes)), .. arrays[1..]]);

    static Node MakeNode(int i)
    {
        int place = i % NodesPerTree;
        bool isLeaf = place >= NodesPerTree / 2 || place >= 15 && Below(8, i, 2) == 0;
        return new(isLeaf ? -1 : Below(Features, i, 3), Data.Noise(i, 4, 0.2f, 0.8f), 2 * place + 1, 2 * place + 2);
    }
}
