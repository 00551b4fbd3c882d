using Hybridizer.Runtime.CUDAImports;

/// <summary>Steps of heat diffusion in a cube, with seven points, back and forth between two arrays.</summary>
public abstract class Diffusion : Workload
{
    protected const float Rate = 0.1f;

    public override Sizes Sizes => new(256, 19);

    public override Traits Traits => Traits.Variant;

    public override Rival[] Rivals => [new(Role.Port, "heat"), new(Role.Best, "heat_wide")];

    protected virtual int Steps => 20;

    public override Data[] Make(int n) => [Cube(n), Cube(n)];

    public override object[] Numbers(int n, Data[] data) => [n, Steps];

    // The planes are the quickest way in .NET.
    public override void Reference(int n, Data[] data) =>
        HeatPlanes.Run(n, Steps, data[0].As<float>(), data[1].As<float>());

    protected static void Step(int n, float[] u, float[] v) => Parallel.For(0, n * n * n, i =>
    {
        int x = i % n, y = i / n % n, z = i / (n * n);
        if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) return;
        v[i] = u[i] + Rate * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i]);
    });

    static Data Cube(int n) => Data.Output(n * n * n, i => Data.Noise(i, 1, 0, 1));
}

/// <summary>One flat loop for each step, and the time loop in the kernel.</summary>
public class Heat : Diffusion
{
    [EntryPoint]
    public static void Run(int n, int steps, float[] u, float[] v)
    {
        for (int step = 0; step < steps; step += 2)
        {
            Step(n, u, v);
            Step(n, v, u);
        }
    }

    public override Traits Traits => Traits.None;
}

/// <summary>Steps so short that the joins between them count.</summary>
public sealed class HeatSmall : Heat
{
    public override Sizes Sizes => new(64, 7);

    public override Traits Traits => Traits.Variant;

    protected override int Steps => 200;
}

/// <summary>A launch for each step.</summary>
public sealed class HeatFromHost : Diffusion
{
    [EntryPoint]
    public static void Run(int n, float[] u, float[] v) => Step(n, u, v);

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Job.Alternate(Steps, [n, arrays[0], arrays[1]], [n, arrays[1], arrays[0]]);
}

/// <summary>As one writes it for a CPU, with only the planes in parallel.</summary>
public sealed class HeatPlanes : Diffusion
{
    [EntryPoint]
    public static void Run(int n, int steps, float[] u, float[] v)
    {
        for (int step = 0; step < steps; step++)
        {
            Parallel.For(1, n - 1, z =>
            {
                for (int y = 1; y < n - 1; y++)
                {
                    for (int x = 1; x < n - 1; x++)
                    {
                        int i = (z * n + y) * n + x;
                        v[i] = u[i] + Rate *
                            (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i]);
                    }
                }
            });
            (u, v) = (v, u);
        }
    }

    public override Rival[] Rivals =>
        [new(Role.Port, "heat_planes"), new(Role.ByHand, "heat"), new(Role.Best, "heat_wide")];
}
