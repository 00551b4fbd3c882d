using System;

#pragma warning disable CS1591 // Those without a summary are the Math or MathF method of the same name.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The math functions of existing programs. New code can call Math and MathF.</summary>
public static class HybMath
{
    public static float Exp(float x) => MathF.Exp(x);
    public static double Exp(double x) => Math.Exp(x);
    public static float Log(float x) => MathF.Log(x);
    public static double Log(double x) => Math.Log(x);
    public static float Sin(float x) => MathF.Sin(x);
    public static double Sin(double x) => Math.Sin(x);
    public static float Cos(float x) => MathF.Cos(x);
    public static double Cos(double x) => Math.Cos(x);
    public static float Sqrt(float x) => MathF.Sqrt(x);
    public static double Sqrt(double x) => Math.Sqrt(x);
    public static float Floor(float x) => MathF.Floor(x);
    public static double Floor(double x) => Math.Floor(x);
    public static float Ceil(float x) => MathF.Ceiling(x);
    public static double Ceil(double x) => Math.Ceiling(x);
    public static float Pow(float x, float y) => MathF.Pow(x, y);
    public static double Pow(double x, double y) => Math.Pow(x, y);
    public static float Abs(float x) => MathF.Abs(x);
    public static double Fabs(double x) => Math.Abs(x);

    /// <summary>One over the square root.</summary>
    public static float Rsqrt(float x) => 1 / MathF.Sqrt(x);

    /// <inheritdoc cref="Rsqrt(float)"/>
    public static double Rsqrt(double x) => 1 / Math.Sqrt(x);

    /// <summary>The IEEE remainder, which is at most half of <paramref name="y"/> in size.</summary>
    public static float Mod(float x, float y) => MathF.IEEERemainder(x, y);

    /// <inheritdoc cref="Mod(float, float)"/>
    public static double Mod(double x, double y) => Math.IEEERemainder(x, y);

    /// <summary><c>Exp(x) - 1</c>, accurate near zero too.</summary>
    public static float Expm1(float x) => (float)Expm1((double)x);

    /// <inheritdoc cref="Expm1(float)"/>
    public static double Expm1(double x)
    {
        double power = Math.Exp(x);
        if (power == 1) return x;
        // The logarithm has the same rounding error as the difference, so the quotient has none.
        return Math.Abs(x) < 1 ? (power - 1) * x / Math.Log(power) : power - 1;
    }

    /// <summary>The inverse of the complementary error function, from 0 to 2.</summary>
    public static float InvErfC(float value) => (float)InvErfC((double)value);

    /// <inheritdoc cref="InvErfC(float)"/>
    public static double InvErfC(double value)
    {
        if (value > 1) return -InvErfC(2 - value);
        if (value == 0) return double.PositiveInfinity;
        // Newton's method on the logarithm, which is concave, so that steps from above the root only ever go down.
        double goal = Math.Log(value), x = Math.Sqrt(-goal);
        for (int step = 0; step < 7; step++)
        {
            double scaled = ScaledErfC(x);
            x += (Math.Log(scaled) - x * x - goal) * scaled * Math.Sqrt(Math.PI) / 2;
        }
        return x;
    }

    // Exp(x * x) * erfc(x): a power series near zero, and a continued fraction further out.
    static double ScaledErfC(double x)
    {
        bool isNear = x < 1.5;
        double tail = x;
        for (int term = 100; term > 0; term--)
            tail = x + (isNear ? tail * x * x / (term + 0.5) : term / 2.0 / tail);
        return isNear ? Math.Exp(x * x) - 2 * tail / Math.Sqrt(Math.PI) : 1 / (tail * Math.Sqrt(Math.PI));
    }
}

/// <summary>Other spellings of MathF's methods. They are approximate only in a build with FAST_MATH.</summary>
public static class FastMath
{
    public static float sinf(float x) => MathF.Sin(x);
    public static float cosf(float x) => MathF.Cos(x);
    public static float expf(float x) => MathF.Exp(x);
    public static float logf(float x) => MathF.Log(x);
}
