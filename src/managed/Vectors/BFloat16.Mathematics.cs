using System;

#pragma warning disable CS1591 // The members are those of Half, and mean the same.

namespace Hybridizer.Runtime.CUDAImports;

public readonly partial struct BFloat16
{
    public static BFloat16 Abs(BFloat16 value) => new(value.bits & MagnitudeBits);
    public static BFloat16 CopySign(BFloat16 value, BFloat16 sign) => new(Abs(value).bits | sign.bits & SignBit);
    public static BFloat16 BitDecrement(BFloat16 x) => -BitIncrement(-x);
    public static BFloat16 BitIncrement(BFloat16 x) =>
        IsNaN(x) || IsPositiveInfinity(x) ? x : IsZero(x) ? Epsilon : new(x.bits + (IsNegative(x) ? -1 : 1));
    public static int Sign(BFloat16 value) => float.Sign(value.Single);
    public static int ILogB(BFloat16 x) => double.ILogB(x.Single);
    public static BFloat16 ScaleB(BFloat16 x, int n) => (BFloat16)double.ScaleB(x.Single, n);

    public static BFloat16 Ceiling(BFloat16 x) => (BFloat16)float.Ceiling(x.Single);
    public static BFloat16 Floor(BFloat16 x) => (BFloat16)float.Floor(x.Single);
    public static BFloat16 Truncate(BFloat16 x) => (BFloat16)float.Truncate(x.Single);
    public static BFloat16 Round(BFloat16 x) => (BFloat16)float.Round(x.Single);
    public static BFloat16 Round(BFloat16 x, int digits) => (BFloat16)float.Round(x.Single, digits);
    public static BFloat16 Round(BFloat16 x, MidpointRounding mode) => (BFloat16)float.Round(x.Single, mode);
    public static BFloat16 Round(BFloat16 x, int digits, MidpointRounding mode) =>
        (BFloat16)float.Round(x.Single, digits, mode);

    public static BFloat16 Max(BFloat16 x, BFloat16 y) => (BFloat16)float.Max(x.Single, y.Single);
    public static BFloat16 MaxNumber(BFloat16 x, BFloat16 y) => (BFloat16)float.MaxNumber(x.Single, y.Single);
    public static BFloat16 MaxMagnitude(BFloat16 x, BFloat16 y) => (BFloat16)float.MaxMagnitude(x.Single, y.Single);
    public static BFloat16 MaxMagnitudeNumber(BFloat16 x, BFloat16 y) =>
        (BFloat16)float.MaxMagnitudeNumber(x.Single, y.Single);
    public static BFloat16 Min(BFloat16 x, BFloat16 y) => (BFloat16)float.Min(x.Single, y.Single);
    public static BFloat16 MinNumber(BFloat16 x, BFloat16 y) => (BFloat16)float.MinNumber(x.Single, y.Single);
    public static BFloat16 MinMagnitude(BFloat16 x, BFloat16 y) => (BFloat16)float.MinMagnitude(x.Single, y.Single);
    public static BFloat16 MinMagnitudeNumber(BFloat16 x, BFloat16 y) =>
        (BFloat16)float.MinMagnitudeNumber(x.Single, y.Single);
    public static BFloat16 Clamp(BFloat16 value, BFloat16 min, BFloat16 max) =>
        (BFloat16)float.Clamp(value.Single, min.Single, max.Single);
    public static BFloat16 Lerp(BFloat16 value1, BFloat16 value2, BFloat16 amount) =>
        (BFloat16)float.Lerp(value1.Single, value2.Single, amount.Single);
    public static BFloat16 FusedMultiplyAdd(BFloat16 left, BFloat16 right, BFloat16 addend) =>
        (BFloat16)float.FusedMultiplyAdd(left.Single, right.Single, addend.Single);
    public static BFloat16 Ieee754Remainder(BFloat16 left, BFloat16 right) =>
        (BFloat16)float.Ieee754Remainder(left.Single, right.Single);

    public static BFloat16 Sqrt(BFloat16 x) => (BFloat16)float.Sqrt(x.Single);
    public static BFloat16 Cbrt(BFloat16 x) => (BFloat16)float.Cbrt(x.Single);
    public static BFloat16 RootN(BFloat16 x, int n) => (BFloat16)float.RootN(x.Single, n);
    public static BFloat16 Hypot(BFloat16 x, BFloat16 y) => (BFloat16)float.Hypot(x.Single, y.Single);
    public static BFloat16 Pow(BFloat16 x, BFloat16 y) => (BFloat16)float.Pow(x.Single, y.Single);
    public static BFloat16 Log(BFloat16 x, BFloat16 newBase) => (BFloat16)float.Log(x.Single, newBase.Single);
    public static BFloat16 Log(BFloat16 x) => (BFloat16)float.Log(x.Single);
    public static BFloat16 Log2(BFloat16 x) => (BFloat16)float.Log2(x.Single);
    public static BFloat16 Log10(BFloat16 x) => (BFloat16)float.Log10(x.Single);
    public static BFloat16 Exp(BFloat16 x) => (BFloat16)float.Exp(x.Single);
    public static BFloat16 Exp2(BFloat16 x) => (BFloat16)float.Exp2(x.Single);
    public static BFloat16 Exp10(BFloat16 x) => (BFloat16)float.Exp10(x.Single);
    public static BFloat16 LogP1(BFloat16 x) => (BFloat16)float.LogP1(x.Single);
    public static BFloat16 Log2P1(BFloat16 x) => (BFloat16)float.Log2P1(x.Single);
    public static BFloat16 Log10P1(BFloat16 x) => (BFloat16)float.Log10P1(x.Single);
    public static BFloat16 ExpM1(BFloat16 x) => (BFloat16)float.ExpM1(x.Single);
    public static BFloat16 Exp2M1(BFloat16 x) => (BFloat16)float.Exp2M1(x.Single);
    public static BFloat16 Exp10M1(BFloat16 x) => (BFloat16)float.Exp10M1(x.Single);
    public static BFloat16 ReciprocalEstimate(BFloat16 x) => One / x;
    public static BFloat16 ReciprocalSqrtEstimate(BFloat16 x) => (BFloat16)(1 / float.Sqrt(x.Single));

    public static BFloat16 Sin(BFloat16 x) => (BFloat16)float.Sin(x.Single);
    public static BFloat16 Cos(BFloat16 x) => (BFloat16)float.Cos(x.Single);
    public static BFloat16 Tan(BFloat16 x) => (BFloat16)float.Tan(x.Single);
    public static BFloat16 SinPi(BFloat16 x) => (BFloat16)float.SinPi(x.Single);
    public static BFloat16 CosPi(BFloat16 x) => (BFloat16)float.CosPi(x.Single);
    public static BFloat16 TanPi(BFloat16 x) => (BFloat16)float.TanPi(x.Single);
    public static BFloat16 Asin(BFloat16 x) => (BFloat16)float.Asin(x.Single);
    public static BFloat16 Acos(BFloat16 x) => (BFloat16)float.Acos(x.Single);
    public static BFloat16 Atan(BFloat16 x) => (BFloat16)float.Atan(x.Single);
    public static BFloat16 AsinPi(BFloat16 x) => (BFloat16)float.AsinPi(x.Single);
    public static BFloat16 AcosPi(BFloat16 x) => (BFloat16)float.AcosPi(x.Single);
    public static BFloat16 AtanPi(BFloat16 x) => (BFloat16)float.AtanPi(x.Single);
    public static BFloat16 Sinh(BFloat16 x) => (BFloat16)float.Sinh(x.Single);
    public static BFloat16 Cosh(BFloat16 x) => (BFloat16)float.Cosh(x.Single);
    public static BFloat16 Tanh(BFloat16 x) => (BFloat16)float.Tanh(x.Single);
    public static BFloat16 Asinh(BFloat16 x) => (BFloat16)float.Asinh(x.Single);
    public static BFloat16 Acosh(BFloat16 x) => (BFloat16)float.Acosh(x.Single);
    public static BFloat16 Atanh(BFloat16 x) => (BFloat16)float.Atanh(x.Single);
    public static BFloat16 Atan2(BFloat16 y, BFloat16 x) => (BFloat16)float.Atan2(y.Single, x.Single);
    public static BFloat16 Atan2Pi(BFloat16 y, BFloat16 x) => (BFloat16)float.Atan2Pi(y.Single, x.Single);
    public static BFloat16 DegreesToRadians(BFloat16 degrees) => (BFloat16)float.DegreesToRadians(degrees.Single);
    public static BFloat16 RadiansToDegrees(BFloat16 radians) => (BFloat16)float.RadiansToDegrees(radians.Single);
    public static (BFloat16 Sin, BFloat16 Cos) SinCos(BFloat16 x) => (Sin(x), Cos(x));
    public static (BFloat16 SinPi, BFloat16 CosPi) SinCosPi(BFloat16 x) => (SinPi(x), CosPi(x));
}
