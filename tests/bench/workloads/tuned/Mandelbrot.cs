using Hybridizer.Runtime.CUDAImports;

/// <summary>A loop whose length differs from one pixel to the next.</summary>
public sealed class Mandelbrot : Workload
{
    const int MostIterations = 256;

    [EntryPoint]
    public static void Run(int side, int[] image)
    {
        float step = 3f / side;
        Parallel2D.For(0, side, 0, side, (x, y) => image[y * side + x] = Iterations(x * step - 2, y * step - 1.5f));
    }

    static int Iterations(float real, float imaginary)
    {
        float x = 0, y = 0;
        int count = 0;
        while (count < MostIterations && x * x + y * y <= 4)
        {
            (x, y) = (x * x - y * y + real, 2 * x * y + imaginary);
            count++;
        }
        return count;
    }

    public override Sizes Sizes => new(4096, 1536, 67);

    public override Traits Traits => Traits.Tuned;

    public override Rival[] Rivals => [new(Role.Port, "mandelbrot"), new(Role.Ispc, "mandelbrot")];

    public override Data[] Make(int side) => [Data.Output<int>(side * side)];
}
