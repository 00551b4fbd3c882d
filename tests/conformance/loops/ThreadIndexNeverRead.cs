using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A branch, override or lambda that reads a thread index changes only the launches that come to it.
public class ThreadIndexNeverRead : Case
{
    const int Length = 64, Blocks = 8, Threads = 8;

    public abstract class Step
    {
        public abstract int Apply(int i);
    }

    sealed class Twice : Step
    {
        public override int Apply(int i) => 2 * i;
    }

    sealed class Lane : Step
    {
        public override int Apply(int i) => threadIdx.x;
    }

    [EntryPoint]
    public static void Passed(Step step, int[] a, int[] b)
    {
        Interlocked.Increment(ref b[Length]);
        Parallel.For(0, Length, i => a[i] += step.Apply(i + 1));
        Parallel.For(0, Length, i => b[i] = a[Length - 1 - i]);
    }

    [EntryPoint]
    public static void Made(bool byLane, int[] a, int[] b) => Passed(byLane ? new Lane() : new Twice(), a, b);

    // On every thread, this would lose its scratch array's elements.
    [EntryPoint]
    public static void WithScratch(Func<int, int> value, int[] b)
    {
        int[] scratch = new int[Length];
        Parallel.For(0, Length, i => scratch[i] = value(i));
        Parallel.For(0, Length, i => b[i] = scratch[Length - 1 - i]);
    }

    public interface ILog
    {
        void Note(int[] cells);
    }

    sealed class Quiet : ILog
    {
        public void Note(int[] cells) { }
    }

    sealed class Loud : ILog
    {
        public void Note(int[] cells) => cells[1] = threadIdx.x * 0;
    }

    [EntryPoint]
    public static void Logged(ILog log, int[] b)
    {
        Interlocked.Increment(ref b[0]);
        Parallel.For(0, Length, _ => log?.Note(b));
    }

    [EntryPoint]
    public static void Flagged(bool isOn, int[] b)
    {
        Interlocked.Increment(ref b[0]);
        b[1] = isOn ? blockDim.x : -1;
    }

    public override void Check(HybRunner runner)
    {
        runner.SetDistrib(Blocks, Threads);
        int[] want = new int[Length + 1];
        Passed(new Twice(), new int[Length], want);
        Expect.Same(want, Result(b => runner.Bind(Passed)(new Twice(), new int[Length], b)), "never passed");
        Expect.Same(want, Result(b => runner.Bind(Made)(false, new int[Length], b)), "never made");

        // What the first attempt did is undone.
        for (int i = 0; i < Length; i++) want[i] = (Length - 1 - i) % Threads;
        want[Length] = Blocks * Threads;
        Expect.Same(want, Result(b => runner.Bind(Passed)(new Lane(), new int[Length], b)), "passed");
        Expect.Same(want, Result(b => runner.Bind(Made)(true, new int[Length], b)), "made");

        ILog[] logs = [new Quiet(), null, new Loud()];
        Expect.Same([1, 1, Blocks * Threads], Array.ConvertAll(logs, log => Result(b => runner.Bind(Logged)(log, b))[0]));
        Expect.Same([1, -1], Result(b => runner.Bind(Flagged)(false, b))[..2], "behind a flag that is off");
        Expect.Same([Blocks * Threads, Threads], Result(b => runner.Bind(Flagged)(true, b))[..2], "behind a flag");

        Expect.Same(Result(b => WithScratch(i => i * i, b)), Result(b => runner.Bind(WithScratch)(i => i * i, b)));
        Expect.Throws<NotSupportedException>(() => Result(b => runner.Bind(WithScratch)(_ => blockIdx.x, b)),
            "HYB0209", "ThreadIndexNeverRead.cs(42,");
    }

    static int[] Result(Action<int[]> run)
    {
        int[] result = new int[Length + 1];
        run(result);
        return result;
    }
}
