using System;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Resident arrays of any element start as zeros, need no refresh, nest in objects, and stand in for arrays.
public class ResidentFamily : Case
{
    public record struct Particle(float Position, short Charge);

    public sealed class World(int size)
    {
        public readonly ResidentArrayGeneric<Particle> Particles = new(size);
        public readonly DoubleResidentArray Energies = new(size);
    }

    [EntryPoint]
    public static void Advance(World world, IntResidentArray steps) => Parallel.For(0, (int)steps.Count, i =>
    {
        world.Particles.AsSpan()[i].Position += steps[i];
        world.Energies[(long)i] += world.Particles[i].Position * world.Particles[i].Charge;
    });

    [EntryPoint]
    public static void Increase(int[] values, int[] amounts) =>
        Parallel.For(0, values.Length, i => values[i] += amounts[i]);

    public override void Check(HybRunner runner)
    {
        const int n = 300;
        dynamic kernels = runner.Wrap(this);
        World want = new(n), got = new(n);
        using var steps = new IntResidentArray(n);
        Parallel.For(0, n, i => steps[i] = i);
        for (int round = 0; round < 3; round++)
        {
            want.Particles.AsSpan(round, 50).Fill(new Particle(round, 2));
            got.Particles.AsSpan(round, 50).Fill(new Particle(round, 2));
            Advance(want, steps);
            kernels.Advance(got, steps);
            Expect.Same(want.Particles.ToArray(), got.Particles.AsReadOnlySpan().ToArray(),
                $"particles, round {round}");
        }
        got.Energies.RefreshDevice();
        Expect.Same(want.Energies.ToArray(), got.Energies.ToArray(), "energies, after a needless refresh");

        kernels.Increase(steps, Enumerable.Repeat(7, n).ToArray());
        kernels.Increase(steps, steps);
        Expect.Same([.. Enumerable.Range(7, n).Select(i => i * 2)], steps.ToArray(), "as an array");

        using var empty = new IntResidentArray(0);
        kernels.Advance(got, empty);
        got.Energies.Dispose();
        Expect.Throws<ObjectDisposedException>(() => kernels.Advance(got, steps));
    }
}
