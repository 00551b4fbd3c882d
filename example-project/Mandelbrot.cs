using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

class Mandelbrot
{
    const int Width = 1280, Height = 960, MaxIterations = 256;

    /// <summary>Fills three bytes per pixel: red, green and blue.</summary>
    [EntryPoint]
    public static void Draw([Out] byte[] pixels)
    {
        // The first range is that of the second argument.
        Parallel2D.For(0, Height, 0, Width, (x, y) =>
        {
            int count = Iterations((x - Width * 0.7f) * 3.2f / Width, (y - Height * 0.5f) * 3.2f / Width);
            float t = MathF.Sqrt((float)count / MaxIterations), rest = 1 - t;
            int pixel = 3 * (y * Width + x);
            pixels[pixel] = Intensity(9 * rest * t * t * t);
            pixels[pixel + 1] = Intensity(15 * rest * rest * t * t);
            pixels[pixel + 2] = Intensity(8 * rest * rest * rest * t);
        });
    }

    static int Iterations(float real, float imaginary)
    {
        float x = 0, y = 0;
        int count = 0;
        while (count < MaxIterations && x * x + y * y <= 4)
        {
            (x, y) = (x * x - y * y + real, 2 * x * y + imaginary);
            count++;
        }
        return count;
    }

    static byte Intensity(float fraction) => (byte)(255 * fraction);

    static int Main(string[] args)
    {
        byte[] pixels = new byte[3 * Width * Height], expected = new byte[pixels.Length];
        dynamic kernels = SatelliteLoader.Load().Wrap(new Mandelbrot());
        kernels.Draw(pixels);

        string path = Path.GetFullPath(args.Length > 0 ? args[0] : "mandelbrot.png");
        Png.Write(path, Width, Height, pixels);
        Console.WriteLine($"Wrote {path}");

        // Kernels round as .NET does, so even this chaotic iteration agrees in every pixel.
        Draw(expected);
        bool same = pixels.SequenceEqual(expected);
        Console.WriteLine(same ? "DONE" : "The picture differs from .NET's.");
        return same ? 0 : 1;
    }
}
