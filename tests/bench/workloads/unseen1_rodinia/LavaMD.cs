using Hybridizer.Runtime.CUDAImports;

/// <summary>The potential and the force on each particle, from those in its box and in the boxes around it.</summary>
public sealed class LavaMD() : Unseen(1, "lava_md")
{
    const int PerBox = 48, MostNeighbours = 27;
    const float Alpha = 0.5f;

    public struct FourVector
    {
        public float V, X, Y, Z;
    }

    [EntryPoint]
    public static void Run(int perBox, int[] neighbourCounts, int[] neighbours, FourVector[] positions, float[] charges,
        FourVector[] forces) => Parallel.For(0, neighbourCounts.Length, box =>
    {
        for (int k = 0; k < neighbourCounts[box]; k++)
        {
            int first = neighbours[box * MostNeighbours + k] * perBox;
            for (int i = box * perBox; i < (box + 1) * perBox; i++)
            {
                for (int j = first; j < first + perBox; j++)
                    Interact(positions[i], positions[j], charges[j], ref forces[i]);
            }
        }
    });

    public override Sizes Sizes => new(14, 3);

    public override Tolerances Tolerances => new(Strict: 1e-5);

    public override Data[] Make(int side)
    {
        int[][] around = [.. Enumerable.Range(0, side * side * side).Select(box => Around(box, side))];
        int particles = around.Length * PerBox;
        static float Value(int i, int seed) => Data.Noise(i, seed, 0.1f, 1);
        return
        [
            Data.Input(around.Length, box => around[box].Length),
            Data.Input(around.Length * MostNeighbours,
                i => around[i / MostNeighbours].ElementAtOrDefault(i % MostNeighbours)),
            Data.Input(particles,
                i => new FourVector { V = Value(i, 1), X = Value(i, 2), Y = Value(i, 3), Z = Value(i, 4) }),
            Data.Floats(particles, 5), Data.Output<FourVector>(particles),
        ];
    }

    public override object[] Numbers(int side, Data[] data) => [PerBox];

    static void Interact(in FourVector a, in FourVector b, float charge, ref FourVector force)
    {
        float squared = a.V + b.V - (a.X * b.X + a.Y * b.Y + a.Z * b.Z);
        float potential = charge * MathF.Exp(-2 * Alpha * Alpha * squared);
        force.V += potential;
        force.X += 2 * potential * (a.X - b.X);
        force.Y += 2 * potential * (a.Y - b.Y);
        force.Z += 2 * potential * (a.Z - b.Z);
    }

    static int[] Around(int box, int side)
    {
        IEnumerable<int> Near(int place) => Enumerable.Range(place - 1, 3).Where(each => each >= 0 && each < side);
        return
        [
            .. from z in Near(box / side / side)
               from y in Near(box / side % side)
               from x in Near(box % side)
               select (z * side + y) * side + x,
        ];
    }
}
