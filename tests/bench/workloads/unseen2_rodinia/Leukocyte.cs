using Hybridizer.Runtime.CUDAImports;

/// <summary>Scores each pixel as the centre of a cell, by how evenly the gradient crosses circles around it.</summary>
public sealed class Leukocyte() : Unseen(2, "leukocyte")
{
    const int Circles = 7, Points = 150, Margin = 20;

    public readonly record struct Sample(int X, int Y, float Cos, float Sin);

    [EntryPoint]
    public static void Run(Sample[][] circles, float[,] gradientX, float[,] gradientY, float[,] scores) =>
        Parallel.For(Margin, scores.GetLength(0) - Margin, y =>
        {
            for (int x = Margin; x < scores.GetLength(1) - Margin; x++)
            {
                float best = 0;
                foreach (Sample[] circle in circles)
                {
                    float sum = 0, squares = 0;
                    foreach (Sample sample in circle)
                    {
                        float outward = gradientX[y + sample.Y, x + sample.X] * sample.Cos +
                            gradientY[y + sample.Y, x + sample.X] * sample.Sin;
                        sum += outward;
                        squares += outward * outward;
                    }
                    float mean = sum / circle.Length, variance = (squares - sum * mean) / (circle.Length - 1);
                    if (mean * mean / variance > best) best = mean * mean / variance;
                }
                scores[y, x] = best;
            }
        });

    public override Sizes Sizes => new(480, 67);

    public override Data[] Make(int n) =>
    [
        Data.Input(Circles * Points, MakeSample), Data.Floats(n * Height(n), 1, from: -1),
        Data.Floats(n * Height(n), 2, from: -1), Data.Output<float>(n * Height(n)),
    ];

    public override object[] Numbers(int n, Data[] data) => [Height(n), Circles, Points];

    public override Job Arrange(int n, Data[] data, object[] arrays) => Reshaper.Arrange(arrays,
        to => [to.Jagged<Sample>(data[0], Points), .. data[1..].Select(each => to.Rectangular<float>(each, n))]);

    static int Height(int n) => n * 3 / 4;

    static Sample MakeSample(int i)
    {
        int radius = Margin - 2 * (i / Points);
        (float sin, float cos) = MathF.SinCos(MathF.Tau * (i % Points) / Points);
        return new((int)(radius * cos), (int)(radius * sin), cos, sin);
    }
}
