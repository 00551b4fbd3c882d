using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A native function may change an object that it reaches through a struct, an array or a ref, so a loop reads it again.
[IntrinsicInclude("reach.h")]
public class ObjectsInHeaders : Case
{
    public class Counter { public int Count; }

    public struct Holder { public Counter Held; }

    [IntrinsicFunction("bump_held")] static void Bump(Holder holder) => holder.Held.Count++;
    [IntrinsicFunction("bump_first")] static void Bump(Counter[] counters) => counters[0].Count++;
    [IntrinsicFunction("bump_first")] static void Bump(ref Counter counter) => counter.Count++;

    [EntryPoint]
    public static void ByStruct(Counter counter, Holder holder, int[] seen) => Parallel.For(0, 1, _ =>
    {
        for (int i = 0; i < seen.Length; i++, Bump(holder)) seen[i] = counter.Count;
    });

    [EntryPoint]
    public static void ByArray(Counter counter, Counter[] counters, int[] seen) => Parallel.For(0, 1, _ =>
    {
        for (int i = 0; i < seen.Length; i++, Bump(counters)) seen[i] = counter.Count;
    });

    [EntryPoint]
    public static void ByRef(Counter counter, Counter[] counters, int[] seen) => Parallel.For(0, 1, _ =>
    {
        for (int i = 0; i < seen.Length; i++, Bump(ref counters[0])) seen[i] = counter.Count;
    });

    public override void Check(HybRunner runner)
    {
        var counter = new Counter();
        int[] seen = new int[3];
        runner.Bind(ByStruct)(counter, new Holder { Held = counter }, seen);
        Expect.Same([0, 1, 2], seen, "through a struct");
        runner.Bind(ByArray)(counter, [counter], seen);
        Expect.Same([3, 4, 5], seen, "through an array");
        runner.Bind(ByRef)(counter, [counter], seen);
        Expect.Same([6, 7, 8], seen, "through a ref");
        Expect.Same(9, counter.Count, "on the host");
    }
}
