class Kernels
{
    [EntryPoint] static void Never<T>(T[] a) => a[0] = a[1]; // warning HYB0202
    [EntryPoint] static void WritesIn([In] int[] a) => a[0] = 1; // warning HYB0206
    [EntryPoint] static void ReadsOut([Out] int[] a) => a[0] += 1; // warning HYB0207
    [EntryPoint] static void Replaces([Out] int[] a) => a = new int[1]; // warning HYB0302
    [EntryPoint] static void WritesInField([In] Tuple<int[]> a) => a.Item1[0] = 1; // warning HYB0206
    [EntryPoint] static void WritesInSpan([In] Span<int> a) => a.Fill(1); // warning HYB0206
    [EntryPoint] static void WritesResident([In] IntResidentArray a, [In] Tuple<IntResidentArray> b) => a[0] = b.Item1[0] = 1;
    [EntryPoint] static void CountsIn([In] int[] a) => Interlocked.Increment(ref a[0]); // warning HYB0206
    [EntryPoint] static void CopiesOut([Out] int[] a, int[] b) => a.CopyTo(b, a[0]++); // warning HYB0207
    [EntryPoint] static void Normalises(int[] a, string s) => a[0] = s.Normalize().Length; // warning HYB0112
    [EntryPoint] static void Levels(int[] a) => Recurse(a, 3);

    static void Recurse(int[] a, int depth)
    {
        Parallel.For(0, a.Length, i => a[i]++); // warning HYB0205
        if (depth > 0) Recurse(a, depth - 1);
    }

    // One helper serves both arrays, and neither is blamed for the other.
    static Span<int> Half(int[] items) => items.AsSpan(0, items.Length / 2);
    [EntryPoint] static void Sound([In] int[] source, int[] target) => Half(source).CopyTo(Half(target));

    [IntrinsicFunction("__ldg")] static extern int Load(ref int address);

    [EntryPoint]
    static void Sums([In] int[] source, [Out] int[] total)
    {
        total[0] = 0;
        for (int i = 0; i < source.Length; i++) total[0] += Load(ref source[i]);
    }
}
