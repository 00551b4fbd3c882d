// options: --report-loops
// Common methods of .NET are single operations on values. conformance/semantics checks their results.
// never: Half_op_
// never: Math_M
// never: 1.0f > 2.0f
using System.Numerics;

public static class Operations
{
    // emits: hyb::half_to_float(
    // emits: hyb::half_from_float(
    [EntryPoint]
    public static void Halves(Half[] a, Half[] b) => Parallel.For(0, a.Length, i => a[i] = a[i] < b[i] ? a[i] * b[i] : Half.One);

    // emits: hyb::maximum(
    // emits: hyb::minimum(
    [EntryPoint]
    public static void Extremes(float[] a) => Parallel.For(0, a.Length, i => a[i] = MathF.Min(MathF.Max(a[i], 0), Math.Clamp(a[i], 1f, 2f)));

    // says: CUDA: 5 checks of 5 made once, ahead of the loop
    [EntryPoint]
    public static void Borders(float[] a, float[] b, int n)
        => Parallel.For(0, n, i => b[i] = a[Math.Clamp(i - 1, 0, n - 1)] + a[Math.Min(i + 1, n - 1)] + a[Math.Max(i - 2, 0)]);

    // emits: Complex{
    // never: Complex local
    [EntryPoint]
    public static void Complexes(Complex[] z) => Parallel.For(0, z.Length, i => z[i] = z[i] * z[i] + Complex.Conjugate(z[i]));
}
