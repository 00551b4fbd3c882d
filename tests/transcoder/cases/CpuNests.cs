// flavor: AVX2
// options: --report-loops
// What the CPU flavors do to nests; conformance/tuning checks the results.
public static class CpuNests
{
    // says: AVX2: the nest is collapsed, with 'across' innermost
    // emits: simd::collapsed<true>(
    [EntryPoint]
    public static void Columns(int n, float[] a) => Parallel.For(0, n, across =>
    {
        for (int down = 0; down < n; down++) a[down * n + across] *= 2;
    });

    // says: cores take patches that fit the cache, since it transposes
    // emits: hyb::patches(
    [EntryPoint]
    public static void Transposes(int n, float[] a, float[] b) =>
        Parallel2D.For(0, n, 0, n, (x, y) => b[x * n + y] = a[y * n + x]);

    // says: at large sizes, this loop runs on tiles in the cache and registers
    // says: its loops keep their order, since no other would suit the cache better
    // emits: hyb::tiled(
    [EntryPoint]
    public static void Product(int n, float[] a, float[] b, float[] c) => Parallel.For(0, n, i =>
    {
        for (int k = 0; k < n; k++)
        {
            for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
        }
    });

    // says: lanes move pieces of their rows at once for 'terms', 'sums'
    // emits: simd::load_along_row(
    // emits: simd::store_along_row(
    [EntryPoint]
    public static void Rows(int n, float[] terms, float[] sums) => Parallel.For(0, n, row =>
    {
        float sum = 0;
        for (int c = 0; c < n; c++) sums[row * n + c] = sum += terms[row * n + c];
    });

    // emits: simd::load_or_gather(ring.data
    [EntryPoint]
    public static void Wraps(int n, float[] ring, float[] b) => Parallel.For(0, n, i => b[i] = ring[(i + 1) % n]);

    // says: (48,67): note HYB0501: this loop runs as on OMP, because it is quicker without gathers
    [EntryPoint]
    public static void Permutes(int[] order, int[] a, int[] b) => Parallel.For(0, 99, i => b[order[i]] = a[2 * i]);

    // emits: simd::scatter(simd::element(forced,
    [EntryPoint, AlwaysVectorise]
    public static void Forced(int[] order, int[] forced) => Parallel.For(0, 99, i => forced[order[i]] = i);
}
