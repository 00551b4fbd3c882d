using System;
using Hybridizer.Runtime.CUDAImports;

// An entry point takes a ref struct, whose spans are passed as those of its own parameters are.
public class RefStructParameters : Case
{
    public readonly ref struct Matrix<T>(Span<T> cells, int columns)
    {
        readonly Span<T> cells = cells;

        public int Count => cells.Length;
        public ref T this[int index] => ref cells[index % columns * (Count / columns) + index / columns];
    }

    public ref struct Job
    {
        public byte Bias;
        public ReadOnlySpan<byte> Weights;
        public int[] Totals;
        public Matrix<float> Target;
        public Span<long> Unused;
    }

    [EntryPoint]
    public static void Fill(Job job, Matrix<float> source)
    {
        for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < source.Count; i += blockDim.x * gridDim.x)
        {
            job.Target[i] = source[i] * job.Weights[i % 3] + job.Bias;
            job.Totals[i] = i + job.Unused.Length;
        }
    }

    [EntryPoint]
    public static void Advance(ref Job job) => job.Weights = job.Weights[1..];

    delegate void Filler(Job job, Matrix<float> source);

    static (float[], int[]) Use(Filler fill)
    {
        float[] both = [1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0, 0];
        var job = new Job { Bias = 7, Weights = "abc"u8, Totals = new int[6], Target = new(both.AsSpan(7), 3) };
        fill(job, new(both.AsSpan(0, 6), 2));
        return (both, job.Totals);
    }

    public override void Check(HybRunner runner)
    {
        var (want, wantTotals) = Use(Fill);
        var (got, totals) = Use(runner.Bind<Filler>(Fill));
        Expect.Same(want, got);
        Expect.Same(wantTotals, totals);
        Expect.Throws<NotSupportedException>(() => runner.Bind(Advance), "'job'", "by value");
    }
}
