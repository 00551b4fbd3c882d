using Hybridizer.Runtime.CUDAImports;

/// <summary>The pull of all bodies on each. A body is a position and, in w, a mass.</summary>
public sealed class NBody : Workload
{
    const float Softening = 0.01f;

    [EntryPoint]
    public static void Run(int count, float[] acceleration, float4[] bodies) => Parallel.For(0, count, i =>
    {
        float4 body = bodies[i];
        float x = 0, y = 0, z = 0;
        for (int j = 0; j < count; j++)
        {
            float4 other = bodies[j];
            float dx = other.x - body.x, dy = other.y - body.y, dz = other.z - body.z;
            float square = dx * dx + dy * dy + dz * dz + Softening;
            float pull = other.w / (square * MathF.Sqrt(square));
            x += dx * pull;
            y += dy * pull;
            z += dz * pull;
        }
        acceleration[i] = x;
        acceleration[count + i] = y;
        acceleration[2 * count + i] = z;
    });

    public override Sizes Sizes => new(1 << 16, 1 << 13, 203);

    public override Traits Traits => Traits.Tuned;

    public override Rival[] Rivals =>
        [new(Role.Port, "n_body"), new(Role.Best, "n_body_tiled"), new(Role.Ispc, "n_body")];

    public override Data[] Make(int count) =>
    [
        Data.Output<float>(3 * count),
        Data.Input(count, i => new float4
        {
            x = Data.Noise(i, 1, -1, 1),
            y = Data.Noise(i, 2, -1, 1),
            z = Data.Noise(i, 3, -1, 1),
            w = Data.Noise(i, 4, 1, 2),
        }),
    ];
}
