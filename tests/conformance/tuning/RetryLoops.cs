#nullable enable
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Loops around CompareExchange that are one atomic addition, and some that are not. No order of the terms rounds.
public class RetryLoops : Twin
{
    double field;

    static double Add(ref double place, double amount)
    {
        double seen = Volatile.Read(ref place);
        while (true)
        {
            double sum = seen + amount, found = Interlocked.CompareExchange(ref place, sum, seen);
            if (found == seen) return sum;
            seen = found;
        }
    }

    [EntryPoint]
    public void Sums(float[] bins, float[] total, int[] keys) => Parallel.For(0, keys.Length, i =>
    {
        float seen;
        do seen = bins[keys[i] & 7];
        while (seen != Interlocked.CompareExchange(ref bins[keys[i] & 7], seen - keys[i] % 5, seen));
        AtomicExpr.apply(ref total[0], keys[i] % 3, (sum, term) => term + sum);
        Add(ref field, keys[i]);
    });

    [EntryPoint]
    public void Merged(double[] total, int[] values) =>
        Parallel.For(0, values.Length, () => 0.0, (i, _, sum) => sum + values[i], sum => Add(ref total[0], sum));

    [EntryPoint]
    public void Numbered(double[] count, double[] numbers) =>
        Parallel.For(0, numbers.Length, i => numbers[i] = Add(ref count[0], 1));

    [EntryPoint]
    public void Others(double[] places, int count) => Parallel.For(0, count, i =>
    {
        AtomicExpr.apply(ref places[0], 3, (old, value) => value - old);
        AtomicExpr.apply(ref places[1], 0, (old, _) => old + (old < 9 ? 1 : 0));
        AtomicExpr.apply(ref places[2], 0, (old, _) => old + old);
    });

    protected override void Compare()
    {
        foreach (int length in Lengths)
        {
            Same($"{length} terms", kernels =>
            {
                field = 0.5;
                (float[] bins, float[] total, double[] merged, double[] count) = (new float[8], [1], [2], [0]);
                double[] numbers = new double[length], places = [1, 0, 1];
                kernels.Sums(bins, total, Numbers(length));
                kernels.Merged(merged, Numbers(length));
                kernels.Numbered(count, numbers);
                kernels.Others(places, length % 300);
                return [bins, total, new[] { field }, merged, count, numbers.Order().ToArray(), places];
            });
        }
        Throws<IndexOutOfRangeException>("a bin too few", kernels => kernels.Sums(new float[7], new float[1], Numbers(999)));
    }
}
