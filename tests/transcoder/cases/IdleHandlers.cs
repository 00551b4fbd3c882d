// A finally that nobody could observe, and an exception that holds only literals, leave no trace.
// never: Thrown
// never: hyb::new_
// kernel: Kernels_Sum Flat
class Kernels
{
    struct Tally : IDisposable
    {
        int uses;
        public void Dispose() => uses++;
    }

    static IEnumerable<float> Halves(float[] values)
    {
        foreach (float value in values) yield return value / 2;
    }

    [EntryPoint]
    static void Sum(List<float> weights, float[] values, float[] sums) => Parallel.For(0, sums.Length, i =>
    {
        using var tally = new Tally();
        if (values.Length == 0) throw new ArgumentException("There are none.", nameof(values));
        int rounds = 0;
        foreach (float weight in weights)
        {
            try { foreach (float half in Halves(values)) sums[i] += weight * half + rounds; }
            finally { rounds++; }
        }
    });
}
