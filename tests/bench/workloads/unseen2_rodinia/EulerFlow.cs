using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Steps of a gas's flow through an unstructured mesh of tetrahedra, with Rusanov's fluxes.</summary>
public sealed class EulerFlow() : Unseen(2, "euler_flow")
{
    // Even, so that the result ends in the first of the two arrays of states.
    const int Steps = 40;
    const int FacesPerCell = 4, Wall = -1;
    const float Gamma = 1.4f, TimeStep = 0.002f;

    public readonly record struct Face(Vector3 Normal, int Neighbour);

    public readonly record struct State(float Density, Vector3 Momentum, float Energy)
    {
        public Vector3 Velocity => Momentum / Density;

        public float Pressure => (Gamma - 1) * (Energy - 0.5f * Vector3.Dot(Momentum, Velocity));

        public float WaveSpeed => Velocity.Length() + MathF.Sqrt(Gamma * Pressure / Density);

        public State Flux(Vector3 normal)
        {
            float outward = Vector3.Dot(Velocity, normal), pressure = Pressure;
            return new(Density * outward, Momentum * outward + normal * pressure, (Energy + pressure) * outward);
        }

        public static State operator +(State a, State b) =>
            new(a.Density + b.Density, a.Momentum + b.Momentum, a.Energy + b.Energy);

        public static State operator -(State a, State b) =>
            new(a.Density - b.Density, a.Momentum - b.Momentum, a.Energy - b.Energy);

        public static State operator *(float factor, State a) =>
            new(a.Density * factor, a.Momentum * factor, a.Energy * factor);
    }

    [EntryPoint]
    public static void Run(int steps, Face[] faces, State[] states, State[] next)
    {
        for (int step = 0; step < steps; step++)
        {
            Advance(faces, states, next);
            (states, next) = (next, states);
        }
    }

    public override Sizes Sizes => new(232_000, 301);

    /// <summary>.NET picks the order of a dot product's terms.</summary>
    public override Tolerances Tolerances => new(Strict: 1e-5);

    public override Data[] Make(int n) =>
    [
        Data.Input(FacesPerCell * n, i => new Face(Direction(i, 1),
            Below(50, i, 4) == 0 ? Wall : (i / FacesPerCell + n - n / 200 + Below(n / 100, i, 5)) % n)),
        Data.Output(n, i => new State(Data.Noise(i, 6, 1, 1.4f), Direction(i, 7), Data.Noise(i, 10, 2.5f, 3.5f)),
            isAlwaysReset: true),
        Data.Scratch<State>(n),
    ];

    public override object[] Numbers(int n, Data[] data) => [Steps];

    static void Advance(Face[] faces, State[] states, State[] next) => Parallel.For(0, states.Length, cell =>
    {
        State own = states[cell], outflow = default;
        float ownSpeed = own.WaveSpeed;
        foreach (Face face in faces.AsSpan(cell * FacesPerCell, FacesPerCell))
        {
            if (face.Neighbour == Wall)
            {
                outflow += new State(0, face.Normal * own.Pressure, 0);
                continue;
            }
            State other = states[face.Neighbour];
            float damping = face.Normal.Length() * MathF.Max(ownSpeed, other.WaveSpeed);
            outflow += 0.5f * (own.Flux(face.Normal) + other.Flux(face.Normal) - damping * (other - own));
        }
        next[cell] = own - TimeStep * outflow;
    });

    static Vector3 Direction(int i, int seed) =>
        new Vector3(Signed(i, seed), Signed(i, seed + 1), Signed(i, seed + 2)) / 2;
}
