using Hybridizer.Runtime.CUDAImports;

/// <summary>Speckle-reducing anisotropic diffusion of an ultrasound image.</summary>
public sealed class Srad() : Unseen(1, "srad")
{
    const int Iterations = 10, Region = 32;
    const float Lambda = 0.5f;

    [EntryPoint]
    public static void Run(int rows, int columns, int iterations, float[] image, float[] north, float[] south,
        float[] west, float[] east, float[] coefficients)
    {
        for (int iteration = 0; iteration < iterations; iteration++)
        {
            float speckle = Speckle(image, columns);
            Parallel.For(0, rows, i =>
            {
                int above = Math.Max(i - 1, 0), below = Math.Min(i + 1, rows - 1);
                for (int j = 0; j < columns; j++)
                {
                    int k = i * columns + j;
                    float centre = image[k];
                    float n = north[k] = image[above * columns + j] - centre;
                    float s = south[k] = image[below * columns + j] - centre;
                    float w = west[k] = image[i * columns + Math.Max(j - 1, 0)] - centre;
                    float e = east[k] = image[i * columns + Math.Min(j + 1, columns - 1)] - centre;
                    float gradient = (n * n + s * s + w * w + e * e) / (centre * centre);
                    float laplacian = (n + s + w + e) / centre, scale = 1 + 0.25f * laplacian;
                    float variation = (0.5f * gradient - laplacian * laplacian / 16) / (scale * scale);
                    coefficients[k] = Math.Clamp(1 / (1 + (variation - speckle) / (speckle * (1 + speckle))), 0, 1);
                }
            });
            Parallel.For(0, rows, i =>
            {
                int below = Math.Min(i + 1, rows - 1);
                for (int j = 0; j < columns; j++)
                {
                    int k = i * columns + j;
                    float divergence = coefficients[k] * north[k] + coefficients[below * columns + j] * south[k] +
                        coefficients[k] * west[k] + coefficients[i * columns + Math.Min(j + 1, columns - 1)] * east[k];
                    image[k] += 0.25f * Lambda * divergence;
                }
            });
        }
    }

    public override Sizes Sizes => new(1080, 37);

    public override Data[] Make(int n) =>
    [
        Data.Output(n * Columns(n), i => MathF.Exp(Data.Noise(i, 1, 0, 1)), isAlwaysReset: true),
        .. Enumerable.Range(0, 5).Select(_ => Data.Scratch<float>(n * Columns(n))),
    ];

    public override object[] Numbers(int n, Data[] data) => [n, Columns(n), Iterations];

    static int Columns(int n) => n * 4 / 3;

    /// <summary>The variance over the squared mean, in the image's corner.</summary>
    static float Speckle(float[] image, int columns)
    {
        double sum = 0, squares = 0;
        for (int i = 0; i < Region; i++)
        {
            for (int j = 0; j < Region; j++)
            {
                double value = image[i * columns + j];
                sum += value;
                squares += value * value;
            }
        }
        double mean = sum / (Region * Region);
        return (float)((squares / (Region * Region) - mean * mean) / (mean * mean));
    }
}
