using Hybridizer.Runtime.CUDAImports;

/// <summary>Steps of Maxwell's equations on a staggered plane grid, with a source along its first row.</summary>
public sealed class Fdtd() : Unseen(1, "fdtd")
{
    const int Steps = 20;

    [EntryPoint]
    public static void Run(float[,] ex, float[,] ey, float[,] hz, float[] source)
    {
        int rows = hz.GetLength(0), columns = hz.GetLength(1);
        for (int t = 0; t < source.Length; t++)
        {
            for (int j = 0; j < columns; j++) ey[0, j] = source[t];
            Parallel.For(1, rows, i =>
            {
                for (int j = 0; j < columns; j++) ey[i, j] -= 0.5f * (hz[i, j] - hz[i - 1, j]);
            });
            Parallel.For(0, rows, i =>
            {
                for (int j = 1; j < columns; j++) ex[i, j] -= 0.5f * (hz[i, j] - hz[i, j - 1]);
            });
            Parallel.For(0, rows - 1, i =>
            {
                for (int j = 0; j < columns - 1; j++)
                    hz[i, j] -= 0.7f * (ex[i, j + 1] - ex[i, j] + ey[i + 1, j] - ey[i, j]);
            });
        }
    }

    public override Sizes Sizes => new(1000, 31);

    public override Data[] Make(int n) => [Field(n, 1), Field(n, 2), Field(n, 3), Data.Floats(Steps, 4, from: -1)];

    public override object[] Numbers(int n, Data[] data) => [n, Columns(n), Steps];

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Reshaper.Arrange(arrays,
            to => [.. data[..3].Select(each => to.Rectangular<float>(each, Columns(n))), arrays[3]]);

    static int Columns(int n) => n * 6 / 5;

    static Data Field(int n, int seed) => Data.Output(n * Columns(n), i => Signed(i, seed));
}
