using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Undoing a launch that starts again on every thread takes back none of another launch's stores to a resident array.
public class UndoneBesideOthers : Case
{
    const int Rounds = 2000;

    public abstract class Step
    {
        public abstract int Apply();
    }

    sealed class Plain : Step
    {
        public override int Apply() => 1;
    }

    sealed class ByLane : Step
    {
        public override int Apply() => 1 + threadIdx.y;
    }

    [EntryPoint]
    static void Run(Step[] steps, IntResidentArray counts) =>
        Parallel.For(0, steps.Length, i => counts[i] += steps[i].Apply());

    [EntryPoint]
    static void Count(IntResidentArray counts) => counts[2]++;

    public override void Check(HybRunner runner)
    {
        using var counts = new IntResidentArray(100_000);
        Step[] steps = [new Plain(), new ByLane()];
        var run = runner.Bind(Run, 1, 2);
        int others = 0;
        bool isDone = false;
        var other = new Thread(() =>
        {
            for (; !Volatile.Read(ref isDone); others++) runner.Bind(Count)(counts);
        });
        other.Start();
        for (int round = 0; round < Rounds; round++) run(steps, counts);
        Volatile.Write(ref isDone, true);
        other.Join();
        Expect.Same((Rounds, Rounds, others), (counts[0], counts[1], counts[2]));
    }
}
