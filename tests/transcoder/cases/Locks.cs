// Which locks become atomic operations, and what the others need of a launch.
// kernel: Kernels_Sums Flat
// kernel: Kernels_Merges Flat
// kernel: Kernels_Captures Staged; heap
// emits: hyb::replace_if<false>(&self->most
// kernel: Kernels_Searches Flat; heap
// kernel: Kernels_HasOwnGate Staged; heap
// kernel: Kernels_ReadsItsSum Flat; heap
// kernel: Kernels_IgnoresItsState Flat
// emits: hyb::add_to_total<hyb::Sum>(own_Count
// emits: hyb::enter_to_replace<1>(thread, &stats->Best
// emits: hyb::store_volatile(&statics(thread).squares
class Kernels
{
    class Stats
    {
        public double Sum, Best;
        public int Count, Place;
    }

    static int[] squares;

    [EntryPoint]
    static void Sums(float[] x, Stats stats) => Parallel.For(0, x.Length, i =>
    {
        lock (stats) stats.Count += x[i] > 0 ? 1 : 0;
    });

    [EntryPoint]
    static void Merges(float[] x, double[] total, object gate) =>
        Parallel.For(0, x.Length, () => 0.0, (i, _, sum) => sum + x[i], sum => { lock (gate) total[0] += sum; });

    [EntryPoint]
    static void Captures(float[] x, object gate)
    {
        float most = 0;
        Parallel.For(0, x.Length, i => { lock (gate) if (x[i] > most) most = x[i]; });
        x[0] = most;
    }

    [EntryPoint]
    static void Searches(float[] x, Stats stats) => Parallel.For(0, x.Length, i =>
    {
        lock (stats)
            if (x[i] < stats.Best) (stats.Best, stats.Place) = (x[i], i);
    });

    [EntryPoint]
    static void HasOwnGate(int[] x, long[] product)
    {
        var gate = new object();
        Parallel.For(0, x.Length, i => { lock (gate) product[0] *= x[i]; });
    }

    [EntryPoint]
    static void ReadsItsSum(double[] x, Stats stats) => Parallel.For(0, x.Length, i =>
    {
        lock (stats) x[i] = stats.Sum += x[i];
    });

    [EntryPoint]
    static void IgnoresItsState(int[] x) => Parallel.For(0, x.Length, (i, _) => x[i]++);

    [EntryPoint]
    static void FillsCache(int[] x) => Parallel.For(0, x.Length, i => x[i] = (squares ??= [0, 1, 4, 9])[i % 4]);
}
