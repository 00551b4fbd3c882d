using Hybridizer.Runtime.CUDAImports;

/// <summary>How far each pixel's window moves between two views, by the least sum of absolute differences.</summary>
public sealed class StereoMatching() : Unseen(2, "stereo_matching")
{
    const int Radius = 2, Disparities = 48;

    public sealed class GreyImage(int width, byte[] pixels)
    {
        public int Width { get; } = width;

        public int Height { get; } = pixels.Length / width;

        public byte this[int x, int y]
        {
            get => pixels[y * Width + x];
            set => pixels[y * Width + x] = value;
        }
    }

    [EntryPoint]
    public static void Run(int disparities, GreyImage left, GreyImage right, GreyImage result) =>
        Parallel.For(Radius, left.Height - Radius, y =>
        {
            for (int x = Radius; x < left.Width - Radius; x++)
            {
                int best = 0, leastCost = int.MaxValue;
                for (int d = 0; d < disparities && x - d >= Radius; d++)
                {
                    int cost = 0;
                    for (int dy = -Radius; dy <= Radius; dy++)
                    {
                        for (int dx = -Radius; dx <= Radius; dx++)
                            cost += Math.Abs(left[x + dx, y + dy] - right[x + dx - d, y + dy]);
                    }
                    if (cost < leastCost) (best, leastCost) = (d, cost);
                }
                result[x, y] = (byte)best;
            }
        });

    public override Sizes Sizes => new(960, 61);

    public override Data[] Make(int n) =>
    [
        Data.Input(n * Height(n), i => (byte)(Below(200, i - Shift(i % n, i / n), 1) + Below(50, i, 2))),
        Data.Input(n * Height(n), i => (byte)(Below(200, i, 1) + Below(50, i, 3))), Data.Output<byte>(n * Height(n)),
    ];

    public override object[] Numbers(int n, Data[] data) => [Height(n), Disparities];

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Reshaper.Arrange(arrays, to => [Disparities, .. data.Select(each => new GreyImage(n, to.Flat<byte>(each)))]);

    static int Shift(int x, int y) => (x / 40 + y / 5) % Disparities;

    static int Height(int n) => n * 9 / 16;
}
