using Hybridizer.Runtime.CUDAImports;

/// <summary>Centres the columns of a table of samples, and finds the covariance of each pair.</summary>
public sealed class Covariance() : Unseen(1, "covariance")
{
    [EntryPoint]
    public static void Run(double[][] samples, double[] means, double[][] covariance)
    {
        int count = samples.Length, features = means.Length;
        Parallel.For(0, features, j =>
        {
            double sum = 0;
            foreach (double[] sample in samples) sum += sample[j];
            means[j] = sum / count;
        });
        Parallel.For(0, count, k =>
        {
            double[] sample = samples[k];
            for (int j = 0; j < sample.Length; j++) sample[j] -= means[j];
        });
        Parallel.For(0, features, i =>
        {
            for (int j = i; j < features; j++)
            {
                double sum = 0;
                for (int k = 0; k < count; k++) sum += samples[k][i] * samples[k][j];
                covariance[i][j] = covariance[j][i] = sum / (count - 1);
            }
        });
    }

    public override Sizes Sizes => new(480, 37);

    public override Rival[] Rivals => [Port, Cublas];

    public override Data[] Make(int n) =>
    [
        Data.Output<double>(Count(n) * n, i => Signed(i, 1) + Signed(i / n, 2) + i % n % 3), Data.Scratch<double>(n),
        Data.Output<double>(n * n),
    ];

    public override object[] Numbers(int n, Data[] data) => [Count(n)];

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Reshaper.Arrange(arrays, to => [to.Jagged<double>(data[0], n), arrays[1], to.Jagged<double>(data[2], n)]);

    static int Count(int n) => n * 5 / 2;
}
