using Hybridizer.Runtime.CUDAImports;

/// <summary>One step of k-means: the sum and the number of the points that are nearest to each centre.</summary>
public abstract class KMeans(string port) : Workload
{
    const int Dimensions = 8, Clusters = 16;

    public override Sizes Sizes => new(1 << 22, 4093);

    public override Rival[] Rivals =>
        [new(Role.Port, port), new(Role.ByHand, "k_means_shared"), new(Role.Best, "k_means_private")];

    // The order of the additions is open.
    public override Tolerances Tolerances => new(1e-3, 1e-3);

    public override Data[] Make(int n) =>
    [
        Data.Floats(n * Dimensions, 1), Data.Floats(Clusters * Dimensions, 2),
        Data.Output<float>(Clusters * Dimensions, isAlwaysReset: true), Data.Output<int>(Clusters, isAlwaysReset: true),
    ];

    public override object[] Numbers(int n, Data[] data) => [n, Dimensions, Clusters];

    public override void Reference(int n, Data[] data) => KMeansLocal.Run(n, Dimensions, Clusters, data[0].As<float>(),
        data[1].As<float>(), data[2].As<float>(), data[3].As<int>());

    // With other rounding, a point that is about as far from two centres may go to the other.
    public override double Error(Data[] data, bool isStrict)
    {
        int[] counts = data[3].As<int>(), right = data[3].Expected<int>();
        double moved = counts.Zip(right, (a, b) => Math.Abs(a - b)).Max();
        return isStrict ? data.Error() : Math.Max(data[2].Error(), moved / right.Max());
    }

    protected static int Nearest(float[] points, float[] centres, int point, int dimensions, int clusters)
    {
        int nearest = 0;
        float least = float.MaxValue;
        for (int cluster = 0; cluster < clusters; cluster++)
        {
            float distance = 0;
            for (int j = 0; j < dimensions; j++)
            {
                float offset = points[point * dimensions + j] - centres[cluster * dimensions + j];
                distance += offset * offset;
            }
            if (distance < least) (least, nearest) = (distance, cluster);
        }
        return nearest;
    }
}

public sealed class KMeansAtomic() : KMeans("k_means_atomic")
{
    [EntryPoint]
    public static void Run(int n, int dimensions, int clusters, float[] points, float[] centres, float[] sums,
        int[] counts) => Parallel.For(0, n, point =>
    {
        int cluster = Nearest(points, centres, point, dimensions, clusters);
        for (int j = 0; j < dimensions; j++)
            CUDAIntrinsics.AtomicAdd(ref sums[cluster * dimensions + j], points[point * dimensions + j]);
        Interlocked.Increment(ref counts[cluster]);
    });
}

/// <summary>Each worker has sums of its own, and merges them at its end.</summary>
public sealed class KMeansLocal() : KMeans("k_means_local")
{
    [EntryPoint]
    public static void Run(int n, int dimensions, int clusters, float[] points, float[] centres, float[] sums,
        int[] counts) => Parallel.For(0, n,
        () => (Sums: new float[clusters * dimensions], Counts: new int[clusters]),
        (point, _, own) =>
        {
            int cluster = Nearest(points, centres, point, dimensions, clusters);
            for (int j = 0; j < dimensions; j++) own.Sums[cluster * dimensions + j] += points[point * dimensions + j];
            own.Counts[cluster]++;
            return own;
        },
        own =>
        {
            for (int j = 0; j < clusters * dimensions; j++) CUDAIntrinsics.AtomicAdd(ref sums[j], own.Sums[j]);
            for (int j = 0; j < clusters; j++) Interlocked.Add(ref counts[j], own.Counts[j]);
        });
}
