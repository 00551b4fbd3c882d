using Hybridizer.Runtime.CUDAImports;

/// <summary>What a clustering would save by opening each of some points as a centre.</summary>
public sealed class StreamCluster() : Unseen(2, "stream_cluster")
{
    const int Dimensions = 40;

    /// <param name="Cost">The weighted distance to its present centre.</param>
    public sealed record Point(float[] Coordinates, float Weight, float Cost);

    [EntryPoint]
    public static void Run(Point[] points, int[] candidates, double[] savings) =>
        Parallel.For(0, candidates.Length, c =>
        {
            Point centre = points[candidates[c]];
            double saving = 0;
            foreach (Point point in points)
            {
                float cost = SquaredDistance(point.Coordinates, centre.Coordinates) * point.Weight;
                if (cost < point.Cost) saving += point.Cost - cost;
            }
            savings[c] = saving;
        });

    public override Sizes Sizes => new(20_000, 383);

    public override Data[] Make(int n) =>
    [
        Data.Floats(n * Dimensions, 1), Data.Floats(n, 2, from: 0.5f), Data.Input(n, i => Data.Noise(i, 3, 2, 5)),
        Data.Input(n / 20, i => Below(n, i, 4)), Data.Output<double>(n / 20),
    ];

    public override object[] Numbers(int n, Data[] data) => [Dimensions, n / 20];

    public override Job Arrange(int n, Data[] data, object[] arrays) => Reshaper.Arrange(arrays, to =>
    [
        to.Jagged<float>(data[0], Dimensions)
            .Select((row, i) => new Point(row, data[1].As<float>()[i], data[2].As<float>()[i])).ToArray(),
        .. arrays[3..],
    ]);

    static float SquaredDistance(float[] a, float[] b)
    {
        float sum = 0;
        for (int i = 0; i < a.Length; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
        return sum;
    }
}
