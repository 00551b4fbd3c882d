using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// MemberwiseClone gives an object of the same class, with the same values and references.
public class ClonedObjects : Case
{
    public class Genome
    {
        public int Age = 1;

        public Genome Copy() => (Genome)MemberwiseClone();
        public virtual int Score() => Age;
    }

    public sealed class Tracked(int[] uses) : Genome
    {
        public (byte Low, long High) Range = (2, 30);

        public override int Score() => Age + Range.Low + (int)Range.High + ++uses[0];
    }

    [EntryPoint]
    public static void Run(Genome[] parents, int[] scores) => Parallel.For(0, parents.Length, i =>
    {
        Genome child = parents[i].Copy();
        child.Age += 100;
        scores[i] = child.Score() * 1000 + parents[i].Score();
    });

    public override void Check(HybRunner runner)
    {
        int[] want = new int[2], got = new int[2];
        Run([new Genome(), new Tracked([0])], want);
        runner.Bind(Run)([new Genome(), new Tracked([0])], got);
        Expect.Same(want, got);
    }
}
