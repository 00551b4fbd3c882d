class Kernels
{
    [EntryPoint] static void Never<T>(T[] a) => a[0] = a[1]; // warning HYB0202
    [EntryPoint] static void WritesIn([In] int[] a) => a[0] = 1; // warning HYB0206
    [EntryPoint] static void ReadsOut([Out] int[] a) => a[0] += 1; // warning HYB0207
    [EntryPoint] static void Compares(int[] a, string s, StringComparison how) => a[0] = s.IndexOf("x", how); // warning HYB0112
    [EntryPoint] static void Levels(int[] a) => Recurse(a, 3);

    static void Recurse(int[] a, int depth)
    {
        Parallel.For(0, a.Length, i => a[i]++); // warning HYB0205
        if (depth > 0) Recurse(a, depth - 1);
    }

    // One helper serves both arrays, and neither is blamed for the other.
    static Span<int> Half(int[] items) => items.AsSpan(0, items.Length / 2);
    [EntryPoint] static void Sound([In] int[] source, [Out] int[] target) => Half(source).CopyTo(Half(target));
}
