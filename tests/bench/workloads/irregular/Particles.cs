using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>One step of particles that fall against drag and bounce off the floor.</summary>
public abstract class Falling(string port) : Workload
{
    // As in handwritten/particle.cuh.
    protected const float TimeStep = 0.01f, Gravity = -9.8f;

    public override Rival[] Rivals => [new(Role.Port, port), new(Role.Best, "particles_staged")];

    public override Data[] Make(int n) => [Data.Output(n, i =>
    {
        uint bits = Data.Noise(i, 1);
        float Draw()
        {
            float fraction = Data.Fraction(bits);
            bits = Data.Hash(bits);
            return fraction;
        }
        return new Particle
        {
            Position = new(Draw(), Draw(), Draw()),
            Velocity = new(Draw(), -Draw(), Draw()),
            Mass = 1 + Draw(),
        };
    })];

    public override object[] Numbers(int n, Data[] data) => [TimeStep];
}

/// <summary>In an array of structs of 28 bytes.</summary>
public sealed class ParticleStructs() : Falling("particle_structs")
{
    [EntryPoint]
    public static void Run(float time, Particle[] particles) => Parallel.For(0, particles.Length, i =>
    {
        ref Particle each = ref particles[i];
        each.Velocity += new Vector3(0, Gravity, 0) * time - each.Velocity * (time / each.Mass);
        each.Position += each.Velocity * time;
        if (each.Position.Y < 0) (each.Position.Y, each.Velocity.Y) = (-each.Position.Y, -each.Velocity.Y);
    });

    public override Sizes Sizes => new(1 << 23, 4093);
}

/// <summary>In an array of objects.</summary>
public sealed class ParticleObjects() : Falling("particle_objects")
{
    public class Body
    {
        public Vector3 Position, Velocity;
        public float Mass;

        public void Advance(float time)
        {
            Velocity += new Vector3(0, Gravity, 0) * time - Velocity * (time / Mass);
            Position += Velocity * time;
            if (Position.Y < 0) (Position.Y, Velocity.Y) = (-Position.Y, -Velocity.Y);
        }
    }

    [EntryPoint]
    public static void Run(float time, Body[] bodies) => Parallel.For(0, bodies.Length, i => bodies[i].Advance(time));

    public override Sizes Sizes => new(1 << 20, 4093);

    public override Job Arrange(int n, Data[] data, object[] arrays)
    {
        Particle[] flat = data[0].As<Particle>();
        Body[] bodies = Array.ConvertAll(flat,
            each => new Body { Position = each.Position, Velocity = each.Velocity, Mass = each.Mass });
        return Job.Of(TimeStep, bodies) with
        {
            Graphs = [bodies],
            Collect = () => Parallel.For(0, n, i => flat[i] = new()
            {
                Position = bodies[i].Position,
                Velocity = bodies[i].Velocity,
                Mass = bodies[i].Mass,
            }),
        };
    }
}
