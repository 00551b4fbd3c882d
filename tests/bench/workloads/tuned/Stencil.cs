using Hybridizer.Runtime.CUDAImports;

/// <summary>One step of heat diffusion on a square, with five points.</summary>
public sealed class Stencil : Workload
{
    [EntryPoint]
    public static void Run(int side, float[] next, float[] heat) => Parallel2D.For(1, side - 1, 1, side - 1, (x, y) =>
    {
        int i = y * side + x;
        next[i] = 0.6f * heat[i] + 0.1f * (heat[i - 1] + heat[i + 1] + heat[i - side] + heat[i + side]);
    });

    public override Sizes Sizes => new(8192, 2048, 67);

    public override Traits Traits => Traits.Tuned;

    public override Rival[] Rivals => [new(Role.Port, "stencil"), new(Role.Ispc, "stencil")];

    public override Data[] Make(int side) =>
        [Data.Output<float>(side * side), Data.Input(side * side, i => Data.Noise(i, 1, 0, 100))];
}
