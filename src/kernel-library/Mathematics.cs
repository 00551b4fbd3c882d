using System;

namespace Hybridizer.KernelLibrary;

// The rest of Math and MathF is translated from .NET's IL.
[Replaces("System.Math"), Replaces("System.MathF")]
static unsafe class Mathematics
{
    [Native("fabs")] public static extern double Abs(double x);
    [Native("fabs")] public static extern float Abs(float x);
    [Native("acos")] public static extern double Acos(double x);
    [Native("acos")] public static extern float Acos(float x);
    [Native("acosh")] public static extern double Acosh(double x);
    [Native("acosh")] public static extern float Acosh(float x);
    [Native("asin")] public static extern double Asin(double x);
    [Native("asin")] public static extern float Asin(float x);
    [Native("asinh")] public static extern double Asinh(double x);
    [Native("asinh")] public static extern float Asinh(float x);
    [Native("atan")] public static extern double Atan(double x);
    [Native("atan")] public static extern float Atan(float x);
    [Native("atanh")] public static extern double Atanh(double x);
    [Native("atanh")] public static extern float Atanh(float x);
    [Native("cbrt")] public static extern double Cbrt(double x);
    [Native("cbrt")] public static extern float Cbrt(float x);
    [Native("ceil")] public static extern double Ceiling(double x);
    [Native("ceil")] public static extern float Ceiling(float x);
    [Native("cos")] public static extern double Cos(double x);
    [Native("cos")] public static extern float Cos(float x);
    [Native("cosh")] public static extern double Cosh(double x);
    [Native("cosh")] public static extern float Cosh(float x);
    [Native("exp")] public static extern double Exp(double x);
    [Native("exp")] public static extern float Exp(float x);
    [Native("floor")] public static extern double Floor(double x);
    [Native("floor")] public static extern float Floor(float x);
    [Native("log")] public static extern double Log(double x);
    [Native("log")] public static extern float Log(float x);
    [Native("log10")] public static extern double Log10(double x);
    [Native("log10")] public static extern float Log10(float x);
    [Native("log2")] public static extern double Log2(double x);
    [Native("log2")] public static extern float Log2(float x);
    [Native("rint")] public static extern double Round(double x);
    [Native("rint")] public static extern float Round(float x);
    [Native("sin")] public static extern double Sin(double x);
    [Native("sin")] public static extern float Sin(float x);
    [Native("sinh")] public static extern double Sinh(double x);
    [Native("sinh")] public static extern float Sinh(float x);
    [Native("sqrt")] public static extern double Sqrt(double x);
    [Native("sqrt")] public static extern float Sqrt(float x);
    [Native("tan")] public static extern double Tan(double x);
    [Native("tan")] public static extern float Tan(float x);
    [Native("tanh")] public static extern double Tanh(double x);
    [Native("tanh")] public static extern float Tanh(float x);
    [Native("trunc")] public static extern double Truncate(double x);
    [Native("trunc")] public static extern float Truncate(float x);
    [Native("atan2")] public static extern double Atan2(double x, double y);
    [Native("atan2")] public static extern float Atan2(float x, float y);
    [Native("copysign")] public static extern double CopySign(double x, double y);
    [Native("copysign")] public static extern float CopySign(float x, float y);
    [Native("pow")] public static extern double Pow(double x, double y);
    [Native("pow")] public static extern float Pow(float x, float y);
    [Native("maximum")] public static extern double Max(double x, double y);
    [Native("maximum")] public static extern float Max(float x, float y);
    [Native("minimum")] public static extern double Min(double x, double y);
    [Native("minimum")] public static extern float Min(float x, float y);
    [Native("fma")] public static extern double FusedMultiplyAdd(double x, double y, double z);
    [Native("fma")] public static extern float FusedMultiplyAdd(float x, float y, float z);
    [Native("ilogb")] public static extern int ILogB(double x);
    [Native("multiply_high")] static extern ulong MultiplyHigh(ulong a, ulong b);

    public static int ILogB(float x) => ILogB((double)x);
    public static (double Sin, double Cos) SinCos(double x) => (Sin(x), Cos(x));
    public static (float Sin, float Cos) SinCos(float x) => (Sin(x), Cos(x));
    public static double ReciprocalEstimate(double x) => 1 / x;
    public static float ReciprocalEstimate(float x) => 1 / x;
    public static double ReciprocalSqrtEstimate(double x) => 1 / Sqrt(x);
    public static float ReciprocalSqrtEstimate(float x) => 1 / Sqrt(x);

    // Unlike .NET's IL, these branch only to throw.
    public static int Abs(int x) => x == int.MinValue ? throw new OverflowException() : x < 0 ? -x : x;
    public static long Abs(long x) => x == long.MinValue ? throw new OverflowException() : x < 0 ? -x : x;
    public static int Sign(double x) =>
        double.IsNaN(x) ? throw new ArithmeticException() : (x > 0 ? 1 : 0) - (x < 0 ? 1 : 0);
    public static int Sign(float x) =>
        float.IsNaN(x) ? throw new ArithmeticException() : (x > 0 ? 1 : 0) - (x < 0 ? 1 : 0);

    public static double ModF(double x, double* whole)
    {
        *whole = Truncate(x);
        return CopySign(double.IsInfinity(x) ? 0 : x - *whole, x);
    }

    public static float ModF(float x, float* whole)
    {
        *whole = Truncate(x);
        return CopySign(float.IsInfinity(x) ? 0 : x - *whole, x);
    }

    public static ulong BigMul(ulong a, ulong b, out ulong low)
    {
        low = a * b;
        return MultiplyHigh(a, b);
    }
}

[Replaces("System.Double"), Replaces("System.Single")]
static class FloatingPoint
{
    public static double MaxNumber(double x, double y) => Math.Max(NumberOr(x, y), NumberOr(y, x));
    public static float MaxNumber(float x, float y) => Math.Max(NumberOr(x, y), NumberOr(y, x));
    public static double MinNumber(double x, double y) => Math.Min(NumberOr(x, y), NumberOr(y, x));
    public static float MinNumber(float x, float y) => Math.Min(NumberOr(x, y), NumberOr(y, x));

    static double NumberOr(double x, double other) => double.IsNaN(x) ? other : x;
    static float NumberOr(float x, float other) => float.IsNaN(x) ? other : x;

    // .NET leaves these to the processor. They are fused, as on every x64 and Arm processor of today.
    public static double MultiplyAddEstimate(double x, double y, double z) => Math.FusedMultiplyAdd(x, y, z);
    public static float MultiplyAddEstimate(float x, float y, float z) => MathF.FusedMultiplyAdd(x, y, z);
    public static T ConvertToIntegerNative<T>(double x) where T : System.Numerics.IBinaryInteger<T> =>
        T.CreateSaturating(x);
    public static T ConvertToIntegerNative<T>(float x) where T : System.Numerics.IBinaryInteger<T> =>
        T.CreateSaturating(x);
}

[Replaces("System.Convert")]
static class Conversions
{
    public static int ToInt32(double x) => checked((int)Math.Round(x));
}

[Replaces("System.Numerics.BitOperations"), Replaces("System.Buffers.Binary.BinaryPrimitives")]
static class Bits
{
    [Native("pop_count")] public static extern int PopCount(uint value);
    [Native("pop_count")] public static extern int PopCount(ulong value);
    [Native("leading_zeros")] public static extern int LeadingZeroCount(uint value);
    [Native("leading_zeros")] public static extern int LeadingZeroCount(ulong value);
    [Native("trailing_zeros")] public static extern int TrailingZeroCount(uint value);
    [Native("trailing_zeros")] public static extern int TrailingZeroCount(ulong value);
    [Native("reverse_bytes")] static extern uint ReverseBytes(uint value);

    public static int Log2(uint value) => 31 - LeadingZeroCount(value | 1);
    public static int Log2(ulong value) => 63 - LeadingZeroCount(value | 1);

    // The CPU's compilers know the formula for one instruction, and gangs can compute it.
    public static uint ReverseEndianness(uint value) => Primitive.IsGpu()
        ? ReverseBytes(value)
        : value << 24 | (value & 0xFF00) << 8 | value >> 8 & 0xFF00 | value >> 24;
    public static ulong ReverseEndianness(ulong value) =>
        (ulong)ReverseEndianness((uint)value) << 32 | ReverseEndianness((uint)(value >> 32));
}
