using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Verlet cloth falling on obstacles: forces, motion and collisions are parallel loops inside one time loop.
public class HangingCloth : Case
{
    const int Side = 8;

    public abstract class Obstacle
    {
        public abstract Vector3 PushOut(Vector3 point);
    }

    sealed class Ball(Vector3 centre, float radius) : Obstacle
    {
        public override Vector3 PushOut(Vector3 point) =>
            Vector3.Distance(point, centre) < radius ? centre + Vector3.Normalize(point - centre) * radius : point;
    }

    sealed class Floor(Plane plane) : Obstacle
    {
        public override Vector3 PushOut(Vector3 point) =>
            point - plane.Normal * MathF.Min(0, Plane.DotCoordinate(plane, point));
    }

    public sealed class Particle
    {
        public Vector3 Position, Previous, Force;
        public bool Pinned { get; init; }
    }

    public sealed class Cloth
    {
        static readonly (int Dx, int Dy)[] Links = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)];

        public Particle[] Particles { get; } = [.. Enumerable.Range(0, Side * Side).Select(i =>
            new Particle { Position = Rest(i), Previous = Rest(i), Pinned = i is 0 or Side - 1 })];

        public List<Obstacle> Obstacles { get; } =
            [new Ball(new(3.3f, -2.2f, 4.1f), 2), new Floor(new Plane(Vector3.UnitY, 1))];

        static Vector3 Rest(int i) => new(i % Side, 0, i / Side);

        public Vector3 ForceOn(int i)
        {
            var force = new Vector3(0, -9.81f, 0);
            foreach (var (dx, dy) in Links)
            {
                if ((i % Side + dx, i / Side + dy) is not ( >= 0 and < Side, >= 0 and < Side)) continue;
                Vector3 offset = Particles[i + dy * Side + dx].Position - Particles[i].Position;
                force += 60 * (1 - new Vector2(dx, dy).Length() / offset.Length()) * offset;
            }
            return force;
        }
    }

    [EntryPoint]
    public static void Simulate(Cloth cloth, int steps, float dt, float[] sag)
    {
        Particle[] particles = cloth.Particles;
        for (int step = 0; step < steps; step++)
        {
            Vector3 wind = Vector3.Transform(Vector3.UnitX, Quaternion.CreateFromAxisAngle(Vector3.UnitY, step * dt));
            Parallel.For(0, particles.Length, i => particles[i].Force = cloth.ForceOn(i) + wind);
            Parallel.ForEach(particles, p =>
            {
                if (p.Pinned) return;
                Vector3 next = Vector3.Lerp(p.Previous, p.Position, 1.98f) + p.Force * dt * dt;
                (p.Previous, p.Position) = (p.Position, next);
            });
            Parallel.For(0, particles.Length,
                i => cloth.Obstacles.ForEach(o => particles[i].Position = o.PushOut(particles[i].Position)));
            sag[step] = particles.Average(p => p.Position.Y);
        }
    }

    public override void Check(HybRunner runner)
    {
        const int Steps = 30;
        Cloth want = new(), got = new();
        float[] wantSag = new float[Steps], gotSag = new float[Steps];
        Simulate(want, Steps, 0.02f, wantSag);
        runner.Bind(Simulate)(got, Steps, 0.02f, gotSag);
        Expect.Close(wantSag, gotSag, 1e-4, "sag");
        Expect.Close(Coordinates(want), Coordinates(got), 1e-3, "positions");

        static float[] Coordinates(Cloth cloth) =>
            [.. cloth.Particles.SelectMany(p => new[] { p.Position.X, p.Position.Y, p.Position.Z })];
    }
}
