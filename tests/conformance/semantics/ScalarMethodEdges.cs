using System;
using System.Buffers.Binary;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The methods that kernels do not take from .NET's IL, on each pair of edge values.
public class ScalarMethodEdges : Case
{
    const int Count = 12;

    static readonly double[] Edges =
    [
        0, -0.0, 1, -1, 0.5, -2.5, 1e-45, -5e-324, 2147483647.4, -2147483648.5, 2147483648, 4294967296, 1e19, -1e19, 2e19,
        double.PositiveInfinity, double.NegativeInfinity, double.NaN, -double.NaN,
    ];

    static void Extremes<T>(T x, T y, Span<T> results) where T : IFloatingPointIeee754<T>
    {
        results[0] = T.Max(x, y);
        results[1] = T.Min(x, y);
        results[2] = T.MaxNumber(x, y);
        results[3] = T.MinNumber(x, y);
        results[4] = T.Max(x, T.Zero);
        results[5] = T.Min(T.NegativeZero, x);
        results[6] = T.Min(T.Max(x, T.Zero), T.One);
        results[7] = T.Max(x, T.Zero) >= T.Zero ? T.One : T.Zero;
        results[8] = T.Min(x, T.One) <= T.One ? T.One : T.Zero;
        results[9] = T.Max(x, -x);
        results[10] = T.IsNaN(x) ? x : T.CreateTruncating(T.Sign(x));
        results[11] = T.IsNaN(T.Max(T.Abs(x), T.One)) ? T.One : T.Zero;
    }

    [EntryPoint]
    public static void Run(double[] edges, float[] floats, double[] doubles, long[] integers) =>
        Parallel.For(0, edges.Length * edges.Length, i =>
        {
            double x = edges[i / edges.Length], y = edges[i % edges.Length];
            Extremes((float)x, (float)y, floats.AsSpan(Count * i));
            Extremes(x, y, doubles.AsSpan(Count * i));
            ulong bits = (ulong)i * 0x9E3779B97F4A7C15;
            integers[Count * i] = (long)BinaryPrimitives.ReverseEndianness(bits);
            integers[Count * i + 1] = BinaryPrimitives.ReverseEndianness((int)bits);
            integers[Count * i + 2] = (long)BitOperations.RotateLeft(bits, i - 70) ^ BitOperations.RotateRight((uint)bits, i);
            integers[Count * i + 3] = Math.Abs((long)bits) ^ Math.Abs((int)bits);
            integers[Count * i + 4] = x >= -2147483648.5 && x < 2147483647.5 ? Convert.ToInt32(x) : 7;
            integers[Count * i + 5] = BitConverter.SingleToInt32Bits(double.IsNaN(x) ? 0 : Math.Clamp((float)x, -1f, 0.5f));
#if NET9_0_OR_GREATER
            integers[Count * i + 6] = (int)x;
            integers[Count * i + 7] = (uint)x;
            integers[Count * i + 8] = (long)x;
            integers[Count * i + 9] = (long)(ulong)x;
            integers[Count * i + 10] = (long)(float)x ^ (uint)(float)y;
            integers[Count * i + 11] = (long)(ulong)(float)x;
#endif
        });

    [EntryPoint]
    public static void Fail(int which, double x, long[] result) => result[0] = which switch
    {
        0 => Math.Sign(x),
        1 => Math.Sign((float)x),
        2 => Math.Abs((int)x),
        3 => Math.Abs((long)x),
        4 => Convert.ToInt32(x),
        _ => (long)Math.Clamp(x, 1.0, 0.0),
    };

    public override void Check(HybRunner runner)
    {
        int length = Count * Edges.Length * Edges.Length;
        var want = (Floats: new float[length], Doubles: new double[length], Integers: new long[length]);
        var got = (Floats: new float[length], Doubles: new double[length], Integers: new long[length]);
        Run(Edges, want.Floats, want.Doubles, want.Integers);
        runner.Bind(Run)(Edges, got.Floats, got.Doubles, got.Integers);
        Expect.Same(want.Floats, got.Floats, "floats");
        Expect.Same(want.Doubles, got.Doubles, "doubles");
        Expect.Same(want.Integers, got.Integers, "integers");

        var fail = runner.Bind(Fail);
        Expect.Throws<ArithmeticException>(() => fail(0, double.NaN, new long[1]));
        Expect.Throws<ArithmeticException>(() => fail(1, double.NaN, new long[1]));
        Expect.Throws<OverflowException>(() => fail(2, int.MinValue, new long[1]));
        Expect.Throws<OverflowException>(() => fail(3, long.MinValue, new long[1]));
        foreach (double x in new[] { 2147483647.5, -2147483648.6, double.NaN })
            Expect.Throws<OverflowException>(() => fail(4, x, new long[1]));
        Expect.Throws<ArgumentException>(() => fail(5, 0, new long[1]));
    }
}
