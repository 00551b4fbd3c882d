// says: pass a copy if you counted on the writes being dropped
// says: clear the array first if you counted on zeros
class Kernels
{
    record struct Pair(float X, float Y);

    [EntryPoint]
    static void Swaps([In] int[] a, int[] b, int steps)
    {
        for (int step = 0; step < steps; step++, (a, b) = (b, a)) b[0] = a[0] + 1; // warning HYB0206
    }

    [EntryPoint] static void Chooses([In] int[] a, int[] b) => (b[0] > 0 ? a : b)[1] = 1; // warning HYB0206

    [EntryPoint]
    static void Selects([In] int[] a, [Out] int[] b) => Parallel.For(0, a.Length, i =>
    {
        if (a[i] > 0) b[i] = 1; // warning HYB0207
    });

    [EntryPoint]
    static void Counts([In] int[] a, [Out] int[] bins) =>
        Parallel.For(0, a.Length, i => Interlocked.Increment(ref bins[a[i]])); // warning HYB0207

    [EntryPoint] static void Scatters([In] int[] a, [Out] int[] b) => b[a[0]] = 1; // warning HYB0207
    [EntryPoint] static void ThroughSpan([Out] int[] a) => a.AsSpan(1).Fill(2); // warning HYB0207
    [EntryPoint] static void InObject([Out] Tuple<int[]> a) => a.Item1[0] = 1; // warning HYB0207

    // The rest agree with their marks.
    [EntryPoint]
    static void Strides([In] float[] a, [Out] Pair[] b)
    {
        for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < b.Length; i += blockDim.x * gridDim.x)
        {
            b[i].X = a[i];
            b[i].Y = b[i].X * 2;
        }
    }

    [EntryPoint]
    static void EitherWay([In] int[] a, [Out] int[] b) => Parallel.For(0, a.Length, i =>
    {
        if (a[i] < 0) throw new ArgumentException();
        if (a[i] > 9) b[i] = a[0] / a[i];
        else b[i] = 0;
    });

    [EntryPoint]
    static void InTurn([In] int[] a, [Out] int[] scratch, [Out] int[] b)
    {
        Parallel.For(0, a.Length, i => scratch[i] = a[i]);
        Parallel.For(0, a.Length, i => b[i] = scratch[a.Length - 1 - i]);
    }
}
