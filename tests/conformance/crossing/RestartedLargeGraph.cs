using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A launch that is undone and starts again on every thread finds the pointers of a large graph as they were.
public class RestartedLargeGraph : Case
{
    const int Count = 30_000;

    public abstract class Step
    {
        public int Runs;
        public int[] Terms = [1, 2];

        public abstract int Apply();
    }

    sealed class First : Step
    {
        public override int Apply() => Terms[0];
    }

    sealed class ByLane : Step
    {
        public override int Apply() => Terms[1] + threadIdx.y;
    }

    [EntryPoint]
    static void Run(Step[] steps) => Parallel.For(0, steps.Length, i => steps[i].Runs += steps[i].Apply());

    public override void Check(HybRunner runner)
    {
        Step[] steps = [.. Enumerable.Range(0, Count).Select(i => i == Count - 1 ? new ByLane() : (Step)new First())];
        runner.Bind(Run, 2, 4)(steps);
        Expect.Same([.. Enumerable.Repeat(1, Count - 1), 2], steps.Select(step => step.Runs).ToArray());
    }
}
