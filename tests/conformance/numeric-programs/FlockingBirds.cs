// Boids that steer by their nearest neighbours, with the flock kept on the device between steps.
using System;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class FlockingBirds : Case
{
    const int Birds = 60, Neighbours = 4;

    static Vector2 Steer(int self, Func<int, Vector2> position)
    {
        Span<(float Distance, int Bird)> nearest = stackalloc (float, int)[Neighbours];
        nearest.Fill((float.MaxValue, self));
        Vector2 here = position(self);
        for (int other = 0; other < Birds; other++)
        {
            float distance = Vector2.DistanceSquared(here, position(other));
            if (other == self || distance >= nearest[^1].Distance) continue;
            int slot = Neighbours - 1;
            for (; slot > 0 && nearest[slot - 1].Distance > distance; slot--) nearest[slot] = nearest[slot - 1];
            nearest[slot] = (distance, other);
        }
        Vector2 centre = Vector2.Zero, away = default;
        foreach (var (distance, bird) in nearest)
        {
            centre += position(bird) / Neighbours;
            away -= (position(bird) - here) / (1 + distance);
        }
        Vector2 wish = Vector2.Lerp(centre - here, away, 0.6f);
        return here + Vector2.Clamp(wish, -Vector2.One, Vector2.One) * 0.25f;
    }

    [EntryPoint]
    public static void Step(FloatResidentArray from, FloatResidentArray to) =>
        Parallel.For(0, Birds, i =>
        {
            Vector2 next = Steer(i, bird => new(from[2 * bird], from[2 * bird + 1]));
            (to[2 * i], to[2 * i + 1]) = (next.X, next.Y);
        });

    static FloatResidentArray Scatter()
    {
        var random = new Random(5);
        var flock = new FloatResidentArray(2 * Birds);
        for (int i = 0; i < 2 * Birds; i++) flock[i] = random.NextSingle() * 30;
        return flock;
    }

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        FloatResidentArray want = Scatter(), wantNext = Scatter(), got = Scatter(), gotNext = Scatter();
        got.RefreshDevice();
        for (int step = 0; step < 4; step++)
        {
            Step(want, wantNext);
            kernels.Step(got, gotNext);
            (want, wantNext, got, gotNext) = (wantNext, want, gotNext, got);
        }
        got.RefreshHost();
        for (int i = 0; i < 2 * Birds; i++) Expect.Close([want[i]], new[] { got[i] }, 1e-4, $"coordinate {i}");
    }
}
