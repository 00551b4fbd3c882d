using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Interlocked and AtomicExpr work on locals, fields, statics, new objects and shared memory.
public class AtomicsEverywhere : Case
{
    public sealed class Totals
    {
        public uint Count;
        public double Sum;
        public float Largest;
        public ulong Mask;
    }

    static long calls;

    [EntryPoint]
    public static void Run(Totals totals, int[] results) => Parallel.For(0, results.Length, i =>
    {
        int local = i;
        Span<long> scratch = stackalloc long[2];
        var own = new Totals();
        Interlocked.Add(ref local, 5);
        Interlocked.CompareExchange(ref scratch[i & 1], local, 0);
        Interlocked.Exchange(ref own.Sum, 2.5);
        Volatile.Write(ref results[i], local + (int)(scratch[0] + own.Sum) + Volatile.Read(ref local));
        Interlocked.Increment(ref totals.Count);
        Interlocked.Decrement(ref calls);
        Interlocked.Or(ref totals.Mask, 1UL << i % 61);
        AtomicExpr.apply(ref totals.Sum, i * 0.5, (a, b) => a + b);
        AtomicExpr.apply(ref totals.Largest, i % 97, MathF.Max);
    });

    [EntryPoint]
    public static void InShared(float[] sums)
    {
        float[] sum = new SharedMemoryAllocator<float>().allocate(1);
        if (threadIdx.x == 0) sum[0] = 0;
        CUDAIntrinsics.__syncthreads();
        AtomicExpr.apply(ref sum[0], threadIdx.x, (a, b) => a + b);
        CUDAIntrinsics.__syncthreads();
        if (threadIdx.x == 0) sums[blockIdx.x] = sum[0];
    }

    public override void Check(HybRunner runner)
    {
        Totals want = new(), got = new();
        int[] wantResults = new int[3000], gotResults = new int[3000];
        calls = 0;
        Run(want, wantResults);
        runner.Wrap(this).Run(got, gotResults);
        Expect.Same(wantResults, gotResults);
        Expect.Same((want.Count, want.Sum, want.Largest, want.Mask), (got.Count, got.Sum, got.Largest, got.Mask));
        Expect.Same(-6000, calls);
        var sums = new float[3];
        runner.SetDistrib(3, 100).Wrap(this).InShared(sums);
        Expect.Same([4950f, 4950f, 4950f], sums);
    }
}
