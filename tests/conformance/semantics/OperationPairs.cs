using System;
using System.Linq;
using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

// Compilers work out the range of one operation's result and simplify the next by it, and tend to forget NaN or a value
// that wraps. So here each operation feeds each other, on the values at the edges.
public class OperationPairs : Case
{
    const int Firsts = 18, Seconds = 12, Width = Firsts * Seconds;

    static long Order<T>(T value, T limit) where T : INumber<T> =>
        (value < limit ? 1 : 0) | (value <= limit ? 2 : 0) | (value > limit ? 4 : 0) | (value >= limit ? 8 : 0) |
        (value == limit ? 16 : 0);

    static long Bits<T>(T value) where T : INumber<T> =>
        T.IsNaN(value) ? -1 : BitConverter.DoubleToInt64Bits(double.CreateTruncating(value));

    static T Of<T>(int number) where T : INumber<T> => T.CreateTruncating(number);

    static void UseReal<T>(long[] results, int at, T value) where T : IFloatingPointIeee754<T>
    {
        results[at] = Order(value, -T.One) | Order(value, T.Zero) << 5 | Order(value, T.One) << 10;
        results[at + 1] = Order(value, T.NegativeInfinity) | Order(value, T.PositiveInfinity) << 5;
        if (value > Of<T>(-2)) results[at + 2] = 1;
        if (value < Of<T>(2)) results[at + 3] = 1;
        results[at + 4] = Bits(T.Max(value, T.Zero));
        results[at + 5] = Bits(T.Min(value, -T.One));
        results[at + 6] = Bits(value * T.Zero);
        results[at + 7] = Bits(T.Abs(value) - value);
        results[at + 8] = Bits(T.Sqrt(value));
#if NET9_0_OR_GREATER
        // Before, the processor chose what a number that does not fit becomes.
        (float single, double wide) = (float.CreateTruncating(value), double.CreateTruncating(value));
        results[at + 9] = (int)single ^ (long)(uint)single << 32;
        results[at + 10] = (long)single * 3 + (long)(ulong)single;
        results[at + 11] = (long)wide * 3 + (long)(ulong)wide + (int)wide * 5L + (uint)wide * 7L;
#endif
    }

    static void MakeReal<T>(long[] results, int at, T x, T y) where T : IFloatingPointIeee754<T>
    {
        UseReal(results, at, T.Abs(x));
        UseReal(results, at += Seconds, -T.Abs(y));
        UseReal(results, at += Seconds, T.CopySign(x, T.One));
        UseReal(results, at += Seconds, T.CopySign(y, -T.One));
        UseReal(results, at += Seconds, T.IsNaN(y) ? y : T.CopySign(x, y));
        UseReal(results, at += Seconds, x * x);
        UseReal(results, at += Seconds, T.Sqrt(x));
        UseReal(results, at += Seconds, T.Abs(x) + T.Abs(y));
        UseReal(results, at += Seconds, T.Max(x, T.Zero));
        UseReal(results, at += Seconds, T.Min(y, -T.One));
        UseReal(results, at += Seconds, T.Clamp(x, T.Zero, T.One));
        UseReal(results, at += Seconds, x < T.Zero ? -x : x);
        UseReal(results, at += Seconds, x > T.Zero ? x : T.Zero - x);
        UseReal(results, at += Seconds, T.IsNegative(y) ? -y : y);
        UseReal(results, at += Seconds, y > T.One ? T.Abs(x) : T.One);
        UseReal(results, at += Seconds, T.Floor(T.Abs(y)));
        UseReal(results, at += Seconds, T.One / T.Abs(x));
        UseReal(results, at + Seconds, T.CreateTruncating(Math.Abs(double.CreateTruncating(y))));
    }

    static void UseWhole<T>(long[] results, int at, T value) where T : IBinaryInteger<T>, IMinMaxValue<T>
    {
        results[at] = Order(value, T.AllBitsSet) | Order(value, T.Zero) << 5 | Order(value, T.One) << 10;
        results[at + 1] = Order(value, T.MinValue) | Order(value, T.MaxValue) << 5 | Order(value, Of<T>(64)) << 10;
        if (value + T.One > value) results[at + 2] = 1;
        results[at + 3] = long.CreateTruncating(value);
        results[at + 4] = Bits(value >> 11);
        results[at + 5] = long.CreateTruncating(value / Of<T>(4));
        results[at + 6] = long.CreateTruncating(value % Of<T>(7));
        results[at + 7] = long.CreateTruncating(value >>> 3);
        results[at + 8] = long.CreateTruncating(T.Max(value, T.Zero));
        results[at + 9] = long.CreateTruncating(T.Min(-value, T.One));
        results[at + 10] = sbyte.CreateTruncating(value) * 65536L + ushort.CreateTruncating(value);
        results[at + 11] = long.CreateTruncating(value) * long.CreateTruncating(value * value);
    }

    static void MakeWhole<T>(long[] results, int at, T x, T y) where T : IBinaryInteger<T>, IMinMaxValue<T>
    {
        UseWhole(results, at, -x);
        UseWhole(results, at += Seconds, ~y);
        UseWhole(results, at += Seconds, x < T.Zero ? -x : x);
        UseWhole(results, at += Seconds, x > y ? x - y : y - x);
        UseWhole(results, at += Seconds, x * x);
        UseWhole(results, at += Seconds, (x & T.MaxValue) + (y & T.MaxValue));
        UseWhole(results, at += Seconds, (x >>> 1) * Of<T>(3));
        UseWhole(results, at += Seconds, (y | T.One) << 7);
        UseWhole(results, at += Seconds, x >> int.CreateTruncating(y));
        UseWhole(results, at += Seconds, x % Of<T>(8));
        UseWhole(results, at += Seconds, y / Of<T>(3));
        UseWhole(results, at += Seconds, T.Max(x, T.Zero) + T.One);
        UseWhole(results, at += Seconds, T.Min(y, T.Zero) - T.One);
        UseWhole(results, at += Seconds, T.LeadingZeroCount(x) - T.PopCount(y));
        UseWhole(results, at += Seconds, T.CreateTruncating(sbyte.CreateTruncating(x)) * y);
        UseWhole(results, at + Seconds, T.RotateLeft(x, 1));
    }

    // One thread, since a SIMD flavor would take most of a minute to compile these as parallel loops.
    [EntryPoint]
    public static void Reals<T>(T[] x, T[] y, long[] results) where T : IFloatingPointIeee754<T>
    {
        for (int i = 0; i < x.Length; i++) MakeReal(results, i * Width, x[i], y[i]);
    }

    [EntryPoint]
    public static void Wholes<T>(T[] x, T[] y, long[] results) where T : IBinaryInteger<T>, IMinMaxValue<T>
    {
        for (int i = 0; i < x.Length; i++) MakeWhole(results, i * Width, x[i], y[i]);
    }

    static void Compare<T>(HybRunner runner, Action<T[], T[], long[]> kernel, T[] edges)
    {
        T[] x = [.. edges.SelectMany(edge => edges.Select(_ => edge))], y = [.. edges.SelectMany(_ => edges)];
        long[] want = new long[x.Length * Width], got = new long[want.Length];
        kernel(x, y, want);
        runner.Bind(kernel)(x, y, got);
        var wrong = Enumerable.Range(0, want.Length).Where(i => want[i] != got[i]).DistinctBy(i => i % Width).Select(i =>
            $"{i % Width / Seconds} then {i % Seconds} on {x[i / Width]}, {y[i / Width]}: want {want[i]}, got {got[i]}");
        Expect.True(!wrong.Any(), $"{typeof(T).Name}: {string.Join("; ", wrong)}");
    }

    static T[] RealEdges<T>() where T : IFloatingPointIeee754<T> =>
        [.. new[] { 0, 0.5, 1, 3, 3e9, 1e19, 1e30, 1e-40, double.PositiveInfinity, double.NaN }
            .SelectMany(edge => new[] { T.CreateTruncating(edge), -T.CreateTruncating(edge) })];

    static T[] WholeEdges<T>() where T : IBinaryInteger<T>, IMinMaxValue<T> =>
        [.. new[] { T.Zero, T.MinValue, T.MaxValue >> 1, T.MaxValue, Of<T>(128), Of<T>(32768), Of<T>(31) }
            .SelectMany(edge => new[] { edge - T.One, edge, edge + T.One })];

    public override void Check(HybRunner runner)
    {
        Compare(runner, Reals<float>, RealEdges<float>());
        Compare(runner, Reals<double>, RealEdges<double>());
        Compare(runner, Wholes<sbyte>, WholeEdges<sbyte>());
        Compare(runner, Wholes<short>, WholeEdges<short>());
        Compare(runner, Wholes<ushort>, WholeEdges<ushort>());
        Compare(runner, Wholes<int>, WholeEdges<int>());
        Compare(runner, Wholes<uint>, WholeEdges<uint>());
        Compare(runner, Wholes<long>, WholeEdges<long>());
        Compare(runner, Wholes<ulong>, WholeEdges<ulong>());
    }
}
