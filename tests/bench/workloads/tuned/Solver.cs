using Hybridizer.Runtime.CUDAImports;

/// <summary>Jacobi's method for Poisson's equation on a small square: many launches of a few microseconds.</summary>
public sealed class Solver : Workload
{
    // As in handwritten/ports/tuned.cu.
    const int Sweeps = 400;

    [EntryPoint]
    public static void Run(int side, float[] next, float[] guess, float[] source) =>
        Parallel2D.For(1, side - 1, 1, side - 1, (x, y) =>
        {
            int i = y * side + x;
            next[i] = 0.25f * (guess[i - 1] + guess[i + 1] + guess[i - side] + guess[i + side] + source[i]);
        });

    public override Sizes Sizes => new(256, 0, 19);

    public override Traits Traits => Traits.Tuned | Traits.HostBound;

    public override Rival[] Rivals => [new(Role.Port, "solver")];

    public override Data[] Make(int side) =>
    [
        Data.Output<float>(side * side), Data.Output<float>(side * side),
        Data.Input(side * side, i => Data.Noise(i, 1, -1, 1)),
    ];

    public override Job Arrange(int side, Data[] data, object[] arrays) =>
        Job.Alternate(Sweeps, [side, arrays[0], arrays[1], arrays[2]], [side, arrays[1], arrays[0], arrays[2]]);
}
