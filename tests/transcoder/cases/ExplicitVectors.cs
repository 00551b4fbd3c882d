// flavor: AVX2
// A loop that is vectorised by hand runs one iteration at a time, on real vectors. Vector3 is only three numbers.
// conformance/semantics checks the results.
// never: Vector64_float_op
using System.Numerics;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

public static class Vectors
{
    // says: this loop runs as on OMP, because it uses vector types or the processor's intrinsics itself
    // emits: hyb::vectors::add<Vector_float, float>(
    // emits: hyb::x86::widest<Vectors_Portable_lambda
    [EntryPoint]
    public static void Portable(Vector<float>[] a) => Parallel.For(0, a.Length, i => a[i] += a[i] * 2);

    // emits: _mm256_adds_epu8(a, b)
    // emits: _mm_crc32_u32(a, b)
    // never: Avx512
    [EntryPoint]
    public static void Native(Vector256<byte>[] a, uint[] sums) => Parallel.For(0, a.Length, i =>
    {
        if (Avx512BW.IsSupported) a[i] = Avx512BW.ConvertToVector256Byte(Vector512<short>.Zero);
        else if (Avx2.IsSupported) a[i] = Avx2.AddSaturate(a[i], a[i]);
        sums[i] = BitOperations.Crc32C(sums[i], (uint)i);
    });

    // emits: simd::Varying<Vector3>
    [EntryPoint, AlwaysVectorise]
    public static void Points(Vector3[] p) => Parallel.For(0, p.Length, i => p[i] = Vector3.Normalize(Vector3.Lerp(p[i], Vector3.One, p[i][i % 3])));
}
