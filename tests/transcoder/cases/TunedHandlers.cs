// options: --report-loops
// Behind the guard nothing can throw, so a loop under a handler is tuned like any other.
// says: (18,9): note HYB0401: CUDA: each thread moves 4 elements at once of 'y', 'x'
// says: (22,49): note HYB0401: CUDA: each thread moves 4 elements at once of 'y', 'x'
// kernel: Kernels_Inside Flat
class Kernels
{
    readonly struct Done(int[] flags) : IDisposable
    {
        public void Dispose() => flags[0]++;
    }

    [EntryPoint]
    static void Around(float[] x, float[] y, int[] flags)
    {
        static float Square(float[] x, int i) => x[i] * x[i];
        using var done = new Done(flags);
        Parallel.For(0, y.Length, i => y[i] += Square(x, i));
    }

    [EntryPoint]
    static void Inside(float[] x, float[] y) => Parallel.For(0, y.Length, i =>
    {
        try { y[i] += x[i]; }
        catch (IndexOutOfRangeException) { y[i] = 0; }
    });
}
