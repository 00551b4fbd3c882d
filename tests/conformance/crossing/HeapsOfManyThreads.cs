using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Launches that leave new objects succeed on a GPU that has room for only one heap.
public class HeapsOfManyThreads : Case
{
    public abstract class Step
    {
        public int[]? Result;

        public abstract int Apply();
    }

    sealed class Plain : Step
    {
        public override int Apply() => 1;
    }

    sealed class ByLane : Step
    {
        public override int Apply() => 2 + threadIdx.y;
    }

    [EntryPoint]
    static void StartsAgain(Step[] steps) => Parallel.For(0, steps.Length, i => steps[i].Result = [steps[i].Apply()]);

    [EntryPoint]
    static void Grow(List<int[]> list)
    {
        for (int i = 0; i < 2000; i++) list.Add([list.Count]);
    }

    public override void Check(HybRunner runner)
    {
        var grow = runner.Bind(Grow);
        Parallel.For(0, 4, _ =>
        {
            List<int[]> list = [];
            for (int round = 0; round < 20; round++) grow(list);
            Expect.Same([.. Enumerable.Range(0, 40_000)], list.Select(each => each[0]).ToArray(), "a list");
        });

        Step[] steps = [new Plain(), new ByLane()];
        runner.Bind(StartsAgain, 1, 2)(steps);
        Expect.Same((1, 2), (steps[0].Result![0], steps[1].Result![0]), "after starting again");
    }
}
