using System.Numerics;

/// <summary>Two builds of a workload share its arrays, so their element type cannot be in either's assembly.</summary>
public struct Particle
{
    public Vector3 Position, Velocity;
    public float Mass;
}
