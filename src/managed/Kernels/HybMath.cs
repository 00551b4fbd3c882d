using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Functions that Math and MathF lack.</summary>
public static class HybMath
{
    /// <summary>One over the square root.</summary>
    public static float Rsqrt(float x) => 1 / MathF.Sqrt(x);

    /// <inheritdoc cref="Rsqrt(float)"/>
    public static double Rsqrt(double x) => 1 / Math.Sqrt(x);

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
