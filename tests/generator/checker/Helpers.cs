using System.Numerics;
using System.Runtime.CompilerServices;

public struct Cell(int whole, float real)
{
    public int Whole = whole;
    public short Small = (short)(whole >> 3);
    public float Real = real;
    public int Spare = ~whole;

    public Cell Advance()
    {
        Cell before = this;
        (Whole, Small, Real) = (Whole + Small, (short)Whole, Real * 0.5f);
        return before;
    }

    public readonly Cell Advanced()
    {
        Cell copy = this;
        copy.Advance();
        return copy;
    }
}

public sealed record Settings
{
    public int Count;
    public float Scale;
}

public sealed class Holder<T>(T[]? items)
{
    public T[]? Items = items;
}

public interface ITransform<T>
{
    T Apply(T value);
}

public readonly struct Scaler<T>(T factor) : ITransform<T> where T : INumber<T>
{
    public T Apply(T value) => value * factor;
}

/// <summary>What generated kernels call.</summary>
public static partial class Helpers
{
    /// <summary>Hides a literal from the C# compiler, so that the transcoder is the one to fold it.</summary>
    public static T Same<T>(T value) => value;

    /// <summary>Comes before a conversion to an integer, which .NET 8 leaves undefined out of range.</summary>
#if NET9_0_OR_GREATER
    public static T Tame<T>(T value) => value;
#else
    public static T Tame<T>(T value) where T : INumber<T> =>
        value >= T.Zero && value <= T.CreateTruncating(127) ? value : T.One;
#endif

    /// <summary>For the twins: .NET 10 folds Math.Min(a[i], NaN) to NaN, and drops the check of the index.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static T UnfoldedMin<T>(T a, T b) where T : INumber<T> => T.Min(a, b);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static T UnfoldedMax<T>(T a, T b) where T : INumber<T> => T.Max(a, b);

    public static T Exchange<T>(ref T place, T value)
    {
        (place, value) = (value, place);
        return value;
    }

    public static T Polynomial<T>(T x, T y) where T : INumber<T> => (x * x + y) * x - T.One;

    public static T Twice<T>(Func<T, T> step, T value) => step(step(value));

    public static T Transform<TTransform, T>(TTransform transform, T value) where TTransform : ITransform<T> =>
        transform.Apply(value);
}
