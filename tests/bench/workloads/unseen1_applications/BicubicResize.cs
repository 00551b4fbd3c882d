using System.Numerics;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Enlarges a colour image with Catmull-Rom splines.</summary>
public sealed class BicubicResize() : Unseen(1, "bicubic_resize")
{
    public readonly record struct Rgba(byte R, byte G, byte B, byte A)
    {
        public Vector4 ToVector() => new(R, G, B, A);

        public static Rgba From(Vector4 v) => new(ToByte(v.X), ToByte(v.Y), ToByte(v.Z), ToByte(v.W));

        static byte ToByte(float value) => (byte)Math.Clamp((int)(value + 0.5f), 0, 255);
    }

    [EntryPoint]
    public static void Run(int sourceWidth, int sourceHeight, int width, Rgba[] source, Rgba[] target)
    {
        int height = target.Length / width;
        float scaleX = (float)sourceWidth / width, scaleY = (float)sourceHeight / height;
        Parallel.For(0, height, y =>
        {
            Span<Rgba> row = target.AsSpan(y * width, width);
            float v = (y + 0.5f) * scaleY - 0.5f;
            int top = (int)MathF.Floor(v);
            for (int x = 0; x < row.Length; x++)
            {
                float u = (x + 0.5f) * scaleX - 0.5f;
                int left = (int)MathF.Floor(u);
                Vector4 sum = Vector4.Zero;
                for (int j = top - 1; j <= top + 2; j++)
                {
                    int start = Math.Clamp(j, 0, sourceHeight - 1) * sourceWidth;
                    for (int i = left - 1; i <= left + 2; i++)
                    {
                        Rgba pixel = source[start + Math.Clamp(i, 0, sourceWidth - 1)];
                        sum += pixel.ToVector() * (Weight(u - i) * Weight(v - j));
                    }
                }
                row[x] = Rgba.From(sum);
            }
        });
    }

    public override Sizes Sizes => new(3000, 67);

    /// <summary>In levels: a sum that is nearly half way may round to either side.</summary>
    public override Tolerances Tolerances => new(Loose: 1);

    public override Data[] Make(int n) =>
    [
        Data.Input(SourceWidth(n) * Height(SourceWidth(n)), i => new Rgba(Level(i, 1), Level(i, 2), Level(i, 3), 255)),
        Data.Output<Rgba>(n * Height(n)),
    ];

    public override object[] Numbers(int n, Data[] data) => [SourceWidth(n), Height(SourceWidth(n)), n];

    public override double Error(Data[] data, bool isStrict)
    {
        ReadOnlySpan<byte> got = MemoryMarshal.AsBytes(data[1].As<Rgba>().AsSpan());
        ReadOnlySpan<byte> right = MemoryMarshal.AsBytes(data[1].Expected<Rgba>().AsSpan());
        int largest = 0;
        for (int i = 0; i < got.Length; i++) largest = Math.Max(largest, Math.Abs(got[i] - right[i]));
        return largest;
    }

    static float Weight(float distance)
    {
        float t = MathF.Abs(distance);
        return t <= 1 ? (1.5f * t - 2.5f) * t * t + 1 : ((-0.5f * t + 2.5f) * t - 4) * t + 2;
    }

    static int SourceWidth(int n) => n * 16 / 25;

    // As in the rivals.
    static int Height(int width) => width * 2 / 3;

    static byte Level(int i, int seed) => (byte)Below(256, i, seed);
}
