using System;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Runs a chain of photo filters, chosen on the host, over an RGB image.
public class PhotoFilters : Case
{
    public record struct Rgb(byte R, byte G, byte B)
    {
        public readonly int Luma => (299 * R + 587 * G + 114 * B) / 1000;

        public static implicit operator Vector3(Rgb c) => new(c.R, c.G, c.B);

        public static explicit operator Rgb(Vector3 v)
        {
            v = Vector3.Clamp(v, Vector3.Zero, new Vector3(255));
            return new(Convert.ToByte(v.X), (byte)MathF.Round(v.Y), byte.CreateSaturating(v.Z + 0.5f));
        }
    }

    public sealed class Image<T>(int width, int height) where T : struct
    {
        public T[] Pixels { get; } = new T[width * height];
        public int Width => width;
        public int Height => height;
        public ref T this[int x, int y] =>
            ref Pixels[Math.Clamp(y, 0, height - 1) * width + Math.Clamp(x, 0, width - 1)];
    }

    public interface IFilter
    {
        Rgb Apply(Image<Rgb> image, int x, int y);
    }

    sealed class Convolution(float[,] weights) : IFilter
    {
        public Rgb Apply(Image<Rgb> image, int x, int y)
        {
            Vector3 sum = default;
            for (int j = 0; j <= weights.GetUpperBound(0); j++)
                for (int i = 0; i <= weights.GetUpperBound(1); i++)
                    sum += weights[j, i] * (Vector3)image[x + i - 1, y + j - 1];
            return (Rgb)sum;
        }
    }

    sealed class Median : IFilter
    {
        public Rgb Apply(Image<Rgb> image, int x, int y)
        {
            Span<Rgb> window = stackalloc Rgb[9];
            for (int i = 0; i < window.Length; i++) window[i] = image[x + i % 3 - 1, y + i / 3 - 1];
            window.Sort((a, b) => (a.Luma, a.R, a.G, a.B).CompareTo((b.Luma, b.R, b.G, b.B)));
            return window[4];
        }
    }

    readonly struct Posterize(int step) : IFilter
    {
        public Rgb Apply(Image<Rgb> image, int x, int y)
        {
            Rgb pixel = image[x, y];
            foreach (ref byte channel in MemoryMarshal.AsBytes(new Span<Rgb>(ref pixel)))
                channel -= (byte)(channel % step);
            return pixel is { Luma: > 140 } ? pixel with { B = 255 } : pixel;
        }
    }

    [EntryPoint]
    public static void Render(IFilter filter, Image<Rgb> source, Image<Rgb> target)
    {
        Parallel.For(0, source.Width * source.Height, i =>
        {
            var (y, x) = Math.DivRem(i, source.Width);
            target[x, y] = filter.Apply(source, x, y);
        });
    }

    public override void Check(HybRunner runner)
    {
        var image = new Image<Rgb>(21, 13);
        new Random(2).NextBytes(MemoryMarshal.AsBytes(image.Pixels.AsSpan()));
        var sharpen = new Convolution(new[,] { { 0, -0.5f, 0 }, { -0.5f, 3, -0.5f }, { 0, -0.5f, 0 } });
        var render = runner.Bind(Render);
        foreach (IFilter filter in new IFilter[] { new Median(), sharpen, new Posterize(24) })
        {
            Image<Rgb> want = new(21, 13), got = new(21, 13);
            Render(filter, image, want);
            render(filter, image, got);
            Expect.Same(want.Pixels, got.Pixels, filter.GetType().Name);
            image = got;
        }
        Expect.True(image.Pixels.Distinct().Count() > 10, "the image keeps its detail");
    }
}
