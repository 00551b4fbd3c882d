using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;
using Cells = (float Single, double Double, int Int, uint UInt, long Long, ulong ULong);

// Atomic minima and maxima are Math.Min and Math.Max, and atomic sums keep subnormal numbers, in any kind of memory.
public class AtomicNumbers : Case
{
    [EntryPoint]
    public static void Contend([In] Cells[] values, Cells[] extremes) => Parallel.For(0, values.Length, i =>
    {
        CUDAIntrinsics.AtomicMin(ref extremes[0].Single, values[i].Single);
        CUDAIntrinsics.AtomicMin(ref extremes[0].Double, values[i].Double);
        CUDAIntrinsics.AtomicMin(ref extremes[0].Int, values[i].Int);
        CUDAIntrinsics.AtomicMin(ref extremes[0].UInt, values[i].UInt);
        CUDAIntrinsics.AtomicMin(ref extremes[0].Long, values[i].Long);
        CUDAIntrinsics.AtomicMin(ref extremes[0].ULong, values[i].ULong);
        CUDAIntrinsics.AtomicMax(ref extremes[1].Single, values[i].Single);
        CUDAIntrinsics.AtomicMax(ref extremes[1].Double, values[i].Double);
        CUDAIntrinsics.AtomicMax(ref extremes[1].Int, values[i].Int);
        CUDAIntrinsics.AtomicMax(ref extremes[1].UInt, values[i].UInt);
        CUDAIntrinsics.AtomicMax(ref extremes[1].Long, values[i].Long);
        CUDAIntrinsics.AtomicMax(ref extremes[1].ULong, values[i].ULong);
    });

    const int Outcomes = 6;

    [EntryPoint]
    public static void Pairs([In] float[] edges, [Out] float[] results) =>
        Parallel.For(0, edges.Length * edges.Length, i =>
        {
            float old = edges[i / edges.Length], other = edges[i % edges.Length];
            Span<float> own = results.AsSpan(i * Outcomes, Outcomes);
            own[0] = own[1] = own[2] = old;
            own[3] = CUDAIntrinsics.AtomicMin(ref own[0], other);
            CUDAIntrinsics.AtomicMax(ref own[1], other);
            own[4] = CUDAIntrinsics.AtomicAdd(ref own[2], other);
            double local = old;
            CUDAIntrinsics.AtomicMax(ref local, other);
            own[5] = (float)local;
        });

    [EntryPoint]
    public static void InBlocks(float[] results)
    {
        float[] shared = new SharedMemoryAllocator<float>().allocate(2);
        if (threadIdx.x == 0) (shared[0], shared[1]) = (0, 0);
        CUDAIntrinsics.__syncthreads();
        CUDAIntrinsics.AtomicMin(ref shared[0], -threadIdx.x - blockIdx.x);
        CUDAIntrinsics.AtomicAdd(ref shared[1], float.Epsilon);
        CUDAIntrinsics.__syncthreads();
        if (threadIdx.x != 0) return;
        CUDAIntrinsics.AtomicAdd(ref results[0], shared[0]);
        CUDAIntrinsics.AtomicAdd(ref results[1], shared[1]);
    }

    public override void Check(HybRunner runner)
    {
        Random random = new(1);
        Cells[] values = [.. Enumerable.Range(0, 50_000).Select(_ => random.NextInt64(long.MinValue, long.MaxValue))
            .Select(bits => new Cells(bits, bits, (int)bits, (uint)bits, bits, (ulong)bits))];
        Cells[] want =
        [
            new(values.Min(v => v.Single), values.Min(v => v.Double), values.Min(v => v.Int), values.Min(v => v.UInt),
                values.Min(v => v.Long), values.Min(v => v.ULong)),
            new(values.Max(v => v.Single), values.Max(v => v.Double), values.Max(v => v.Int), values.Max(v => v.UInt),
                values.Max(v => v.Long), values.Max(v => v.ULong)),
        ];
        foreach (var contend in new[] { Contend, runner.Bind(Contend) })
        {
            Cells[] extremes = [values[0], values[0]];
            contend(values, extremes);
            Expect.Same(want, extremes, "extremes");
        }

        float[] sizes = [0, float.Epsilon, 1e-39f, 1.2e-38f, 1.3e-38f, 7e-31f, 8e-31f, 1, float.PositiveInfinity];
        float[] edges = [float.NaN, .. sizes, .. sizes.Select(size => -size)];
        float[] outcomes = [.. edges.SelectMany(old => edges.SelectMany(other =>
            new[] { Math.Min(old, other), Math.Max(old, other), old + other, old, old, Math.Max(old, other) }))];
        foreach (var pairs in new[] { Pairs, runner.Bind(Pairs) })
        {
            float[] got = new float[outcomes.Length];
            pairs(edges, got);
            Expect.Same(outcomes, got, "edge values");
        }

        float[] results = new float[2];
        runner.Bind(InBlocks, 3, 70)(results);
        Expect.Same([-69 - 70 - 71, 210 * float.Epsilon], results, "shared memory");
    }
}
