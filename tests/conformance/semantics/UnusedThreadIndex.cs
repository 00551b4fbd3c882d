using System;
using System.Threading;
using Hybridizer.Runtime.CUDAImports;

// A kernel that reads a thread index runs on every thread, even if the optimiser has no use for the value.
public class UnusedThreadIndex : Case
{
    static int Own() => threadIdx.x;

    static void Count(int[] count, int unused) => Interlocked.Increment(ref count[0]);

    [EntryPoint]
    public static void Folded(int[] count)
    {
        if (threadIdx.x >= 0) Interlocked.Increment(ref count[0]);
    }

    [EntryPoint]
    public static void Multiplied(int[] count) => Interlocked.Add(ref count[0], 1 + 0 * blockIdx.x);

    [EntryPoint]
    public static void InCallee(int[] count)
    {
        Own();
        Interlocked.Increment(ref count[0]);
    }

    [EntryPoint]
    public static void InLambda(int[] count)
    {
        Func<int> own = () => threadIdx.x * count.Length;
        own();
        Interlocked.Increment(ref count[0]);
    }

    [EntryPoint]
    public static void Passed(int[] count) => Count(count, threadIdx.x);

    public override void Check(HybRunner runner)
    {
        foreach (Action<int[]> kernel in new Action<int[]>[] { Folded, Multiplied, InCallee, InLambda, Passed })
        {
            int[] count = [0];
            runner.Bind(kernel, 3, 4)(count);
            Expect.Same(12, count[0], kernel.Method.Name);
        }
    }
}
