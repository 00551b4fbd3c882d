using Hybridizer.Runtime.CUDAImports;

/// <summary>A filter of 5 by 5 weights over the inside of a square image.</summary>
public abstract class Convolution : Workload
{
    protected const int Radius = 2, Width = 2 * Radius + 1;

    public override Sizes Sizes => new(4096, 67);

    public override Rival[] Rivals => [new(Role.Port, "convolution_2d"), new(Role.Best, "convolution_in_registers")];

    public override Data[] Make(int n) =>
        [Data.Floats(n * n, 1), Data.Floats(Width * Width, 2), Data.Output<float>(n * n)];

    protected static float Filter(float[] image, float[] weights, int n, int x, int y)
    {
        float sum = 0;
        for (int dy = -Radius; dy <= Radius; dy++)
        {
            for (int dx = -Radius; dx <= Radius; dx++)
                sum += image[(y + dy) * n + x + dx] * weights[(dy + Radius) * Width + dx + Radius];
        }
        return sum;
    }
}

public sealed class ConvolutionRows : Convolution
{
    [EntryPoint]
    public static void Run(int n, float[] image, float[] weights, float[] result) =>
        Parallel.For(Radius, n - Radius, y =>
        {
            for (int x = Radius; x < n - Radius; x++) result[y * n + x] = Filter(image, weights, n, x, y);
        });

    public override Rival[] Rivals =>
    [
        new(Role.Port, "convolution_rows"), new(Role.ByHand, "convolution_2d"),
        new(Role.Best, "convolution_in_registers"),
    ];
}

public sealed class ConvolutionNested : Convolution
{
    [EntryPoint]
    public static void Run(int n, float[] image, float[] weights, float[] result) =>
        Parallel.For(Radius, n - Radius,
            y => Parallel.For(Radius, n - Radius, x => result[y * n + x] = Filter(image, weights, n, x, y)));

    public override Traits Traits => Traits.Variant;
}

public sealed class Convolution2D : Convolution
{
    [EntryPoint]
    public static void Run(int n, float[] image, float[] weights, float[] result) =>
        Parallel2D.For(Radius, n - Radius, Radius, n - Radius,
            (x, y) => result[y * n + x] = Filter(image, weights, n, x, y));

    public override Traits Traits => Traits.Variant | Traits.Parallel2D;
}
