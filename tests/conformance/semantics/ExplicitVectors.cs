using System;
using System.Linq;
using System.Numerics;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Code that is vectorised by hand, on every flavor: with the processor's instructions on a CPU, and without on a GPU.
public class ExplicitVectors : Case
{
    const int Results = 16;

    [EntryPoint]
    public static void Floats(float[] x, float[] results) => Parallel.For(0, x.Length - 16, i =>
    {
        Vector<float> a = new(x, i), b = new(x.AsSpan(i + 5));
        Vector<int> less = Vector.LessThan(a, b);
        Vector<float> mixed = Vector.ConditionalSelect(less, a * b + a / 3, Vector.SquareRoot(Vector.Abs(b)) - Vector.Floor(a));
        (mixed + Vector.ConvertToSingle(less << 3)).CopyTo(results, Results * i);
        Vector128<float> four = Vector128.Shuffle(Vector128.Create(x, i), Vector128.Create(2, 0, 3, 1)) * Vector128.Create(1f, 2, 3, 4);
        four.WithElement(i & 3, 7).CopyTo(results, Results * i + 8);
        results[Results * i + 12] = Vector.Dot(a, b);
        results[Results * i + 13] = Vector512.Sum(Vector512.Max(Vector512.Create(x, i), Vector512.Create(0.25f)));
        results[Results * i + 14] = Vector.GreaterThanAny(a, b * 9) ? a[i & 7] : Vector.Min(a, b)[3];
        Vector.Widen(a, out Vector<double> low, out Vector<double> high);
        results[Results * i + 15] = Vector.Narrow(low / 7, high)[2];
    });

    // It is not inlined, so vectors pass between functions.
    static Vector256<long> Power(Vector256<long> x, int n) => n == 0 ? x : Power(x * x + x, n - 1) ^ x;

    [EntryPoint]
    public static void Integers(byte[] x, long[] results) => Parallel.For(0, x.Length - 64, i =>
    {
        Vector256<byte> a = Vector256.Create(x, i), b = Vector256.LoadUnsafe(ref x[i + 32]);
        (Vector256<short> low, Vector256<short> high) = Vector256.Widen(a.AsSByte());
        results[4 * i] = Vector256.Sum((low * high >> i) - Vector256.Abs(high >>> 3));
        results[4 * i + 1] = Vector256.GreaterThan(a, b).ExtractMostSignificantBits() ^ (long)low.ExtractMostSignificantBits() << 32;
        results[4 * i + 2] = Vector256.Sum(Vector256.Shuffle(a, b & Vector256.Create((byte)63)).AsInt64() + Power((~b).AsInt64(), i & 3));
        results[4 * i + 3] = BitOperations.Crc32C(BitOperations.Crc32C((uint)i, x[i]), a.AsUInt64()[1]);
    });

    // One of each kind of row: plain, with a constant or a number in its place, loading, storing and gathering.
    static unsafe void OnProcessor(byte* bytes, float* floats, byte order, long* results)
    {
        Vector256<byte> a = Avx.LoadVector256(bytes);
        Vector256<float> x = Avx.LoadVector256(floats), one = Avx.BroadcastScalarToVector256(floats + 9);
        Vector256<int> indices = Avx2.And(Avx2.ConvertToVector256Int32(bytes), Vector256.Create(15));
        Vector256<float> chosen = Avx.Compare(x, one, FloatComparisonMode.OrderedLessThanNonSignaling);
        Avx.Store(results, Avx2.AddSaturate(Avx2.AlignRight(a, a, 5), Avx2.Shuffle(a, a)).AsInt64());
        Avx.MaskStore((float*)(results + 4), chosen, Fma.MultiplyAdd(x, Avx2.GatherVector256(floats, indices, 4), one));
        Sse2.Store((int*)(results + 8), Sse2.Shuffle(a.GetUpper().AsInt32(), order));
        Sse.StoreHigh((float*)(results + 10), Sse41.DotProduct(x.GetLower(), Avx.ExtractVector128(x, 1), 0xFF));
        results[11] = Avx.MoveMask(chosen) + (Sse.CompareScalarOrderedEqual(Vector128.Create(float.NaN), x.GetLower()) ? 256 : 0);
        results[12] = (long)Bmi2.X64.ParallelBitExtract(*(ulong*)bytes, *(ulong*)floats);
        results[13] = Popcnt.PopCount(*(uint*)bytes) + 64 * Lzcnt.LeadingZeroCount(order) + 4096 * Bmi1.TrailingZeroCount(order);
        results[14] = Sse42.Crc32(7u, *(ushort*)bytes);
        results[15] = Sse2.X64.ConvertToInt64(Sse2.ConvertToVector128Double(x.GetLower()));
    }

    [EntryPoint]
    public static unsafe void Instructions(byte[] bytes, float[] floats, long[] results) => Parallel.For(0, 256, i =>
    {
        if (!Avx2.IsSupported || !Fma.IsSupported || !Bmi2.X64.IsSupported) return;
        fixed (byte* b = &bytes[i]) fixed (float* f = &floats[i]) fixed (long* r = &results[Results * i])
            OnProcessor(b, f, (byte)i, r);
    });

    [EntryPoint]
    public static void Asks(bool[] answers) =>
        (answers[0], answers[1], answers[2], answers[3], answers[4]) = (Vector.IsHardwareAccelerated,
            Vector256.IsHardwareAccelerated, Vector512.IsHardwareAccelerated, Sse41.IsSupported, Lzcnt.X64.IsSupported);

    [EntryPoint]
    public static void Geometry(Vector3[] p, Vector4[] q) => Parallel.For(0, p.Length, i =>
    {
        Vector3 a = p[i], b = new(q[i].Y, q[i].W, 2);
        Vector2 flat = new Vector2(a.X, b.Y) * 3 - Vector2.Abs(new Vector2(a.Z));
        p[i] = Vector3.Max(Vector3.Cross(a, b) / 4 - a * b, new Vector3(flat, -1));
        b = Vector3.Clamp(Vector3.Lerp(a, b, 0.5f), -Vector3.One, new Vector3(a[i % 3]));
        b[i % 3] = 5;
        q[i] = a == b ? Vector4.One : Vector4.SquareRoot(Vector4.Abs(q[i])) + new Vector4(a, Vector3.Dot(a, b));
    });

    static void Compare<T>(int length, Action<T[]> direct, Action<T[]> launched, string what)
    {
        T[] want = new T[length], got = new T[length];
        direct(want);
        launched(got);
        Expect.Same(want, got, what);
    }

    public override void Check(HybRunner runner)
    {
        var random = new Random(1);
        float[] floats = [.. Enumerable.Range(0, 301).Select(_ => 200 * random.NextSingle() - 100)];
        var bytes = new byte[333];
        random.NextBytes(bytes);
        Compare<float>(Results * floats.Length, r => Floats(floats, r), r => runner.Bind(Floats)(floats, r), "floats");
        Compare<long>(4 * bytes.Length, r => Integers(bytes, r), r => runner.Bind(Integers)(bytes, r), "integers");
        Expect.Throws<ArgumentException>(() => runner.Bind(Floats)(floats, new float[Results * (floats.Length - 17) + 3]));

        bool isOnCpu = runner.Flavor != "CUDA";
        Compare<bool>(5, isOnCpu ? Asks : _ => { }, r => runner.Bind(Asks)(r), "answers");
        Compare<long>(Results * 256, isOnCpu ? r => Instructions(bytes, floats, r) : _ => { },
            r => runner.Bind(Instructions)(bytes, floats, r), "instructions");

        // Small whole numbers, so that no order of a dot product's terms can matter.
        Vector4[] q = [.. bytes.Select((x, i) => new Vector4(x, i % 7, -x, 3 - i % 5))], wantQ = [.. q];
        Vector3[] p = [.. bytes.Select((x, i) => new Vector3(x % 7, 3 - i % 5, i % 3))], wantP = [.. p];
        Geometry(wantP, wantQ);
        runner.Bind(Geometry)(p, q);
        Expect.Same(wantP, p, "points");
        Expect.Same(wantQ, q, "quadruples");
    }
}
