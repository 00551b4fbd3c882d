// Floating-point sums, minima and maxima are gathered as integer sums are, however they are written.
// options: --report-loops
class Kernels
{
    // says: atomic operations are gathered in registers for 'least'
    // says: atomic operations are gathered in shared memory for 'sums', 'counts'
    // emits: hyb::total<hyb::Least>(
    // emits: hyb::bins<hyb::Sum, 1>(
    [EntryPoint]
    static void Clusters(int[] keys, float[] points, int width, float[] sums, int[] counts, double[] least) =>
        Parallel.For(0, keys.Length, i =>
        {
            for (int j = 0; j < width; j++) CUDAIntrinsics.AtomicAdd(ref sums[keys[i] * width + j], points[i * width + j]);
            Interlocked.Increment(ref counts[keys[i]]);
            CUDAIntrinsics.AtomicMin(ref least[0], points[i * width]);
        });

    // says: an atomic operation is not gathered, since each iteration has an element of its own
    // says: it adds floating-point numbers in an order of its own
    // never: own_rows
    [EntryPoint]
    static void Rows(float[] rows, int width) => Parallel.For(0, rows.Length / 2, row =>
    {
        for (int j = 1; j < width; j++) CUDAIntrinsics.AtomicAdd(ref rows[2 * row], 1f / j);
    });

    // says: atomic operations are gathered in registers for 'retried', 'applied'
    // never: atomic_compare_exchange
    [EntryPoint]
    static void Retries(double[] retried, float[] applied, float[] values) => Parallel.For(0, values.Length, i =>
    {
        double seen;
        do seen = Volatile.Read(ref retried[0]);
        while (Interlocked.CompareExchange(ref retried[0], seen + values[i], seen) != seen);
        AtomicExpr.apply(ref applied[0], values[i], (sum, term) => sum + term);
    });

    // says: each warp makes one atomic addition for 'merged'
    [EntryPoint]
    static void Merges(int[] keys, float[] merged) => Parallel.For(0, keys.Length, () => new float[merged.Length],
        (i, _, own) =>
        {
            own[keys[i]]++;
            return own;
        },
        own =>
        {
            for (int j = 0; j < own.Length; j++) CUDAIntrinsics.AtomicAdd(ref merged[j], own[j]);
        });
}
