using Hybridizer.Runtime.CUDAImports;

/// <summary>Jacobi's method for Poisson's equation on a small square: many launches of a few microseconds.</summary>
public sealed class Solver : Workload
{
    // As in handwritten/kernels.cu.
    const int Sweeps = 400;

    [EntryPoint]
    public static void Run(int side, float[] next, float[] guess, float[] source) =>
        Parallel2D.For(1, side - 1, 1, side - 1, (x, y) =>
        {
            int i = y * side + x;
            next[i] = 0.25f * (guess[i - 1] + guess[i + 1] + guess[i - side] + guess[i + side] + source[i]);
        });

    public override Sizes Sizes => new(256, 0, 19);

    public override string Baseline => "solver";

    public override Data[] Make(int side) =>
    [
        Data.Output<float>(side * side), Data.Output<float>(side * side),
        Data.Input(side * side, i => Data.Noise(i, 1, -1, 1)),
    ];

    public override void Reference(int side, Array[] arrays)
    {
        for (int sweep = 0; sweep < Sweeps; sweep++)
            Run(side, (float[])arrays[sweep % 2], (float[])arrays[1 - sweep % 2], (float[])arrays[2]);
    }

    public override Action Launcher(HybRunner runner, int side, dynamic[] arrays)
    {
        dynamic kernels = runner.Wrap(this);
        return () =>
        {
            for (int sweep = 0; sweep < Sweeps; sweep++)
                kernels.Run(side, arrays[sweep % 2], arrays[1 - sweep % 2], arrays[2]);
        };
    }
}
