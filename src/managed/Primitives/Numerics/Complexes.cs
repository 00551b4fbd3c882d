using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>One complex number or several neighbours, which round alike. TComplex is a pair of TReal.</summary>
internal interface IComplexes<TSelf, TComplex, TReal> where TSelf : IComplexes<TSelf, TComplex, TReal>
{
    static abstract TSelf Load(ref TComplex place);
    static abstract TSelf operator +(TSelf left, TSelf right);
    static abstract TSelf operator -(TSelf left, TSelf right);
    static abstract TSelf operator *(TSelf value, TReal factor);

    /// <summary>Times <c>i * factor</c>.</summary>
    TSelf TimesImaginary(TReal factor);

    void Store(ref TComplex place);
}

internal readonly struct OneComplex<TComplex, TReal> : IComplexes<OneComplex<TComplex, TReal>, TComplex, TReal>
    where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal>
{
    internal readonly TReal Real, Imaginary;

    internal OneComplex(TReal real, TReal imaginary) => (Real, Imaginary) = (real, imaginary);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal OneComplex(TComplex value)
    {
        if (value is float2 pair) (Real, Imaginary) = (TReal.CreateTruncating(pair.x), TReal.CreateTruncating(pair.y));
        else if (value is Complex wide)
            (Real, Imaginary) = (TReal.CreateTruncating(wide.Real), TReal.CreateTruncating(wide.Imaginary));
    }

    internal TComplex Value
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => typeof(TComplex) == typeof(float2)
            ? (TComplex)(object)new float2(float.CreateTruncating(Real), float.CreateTruncating(Imaginary))
            : (TComplex)(object)new Complex(double.CreateTruncating(Real), double.CreateTruncating(Imaginary));
    }

    public static OneComplex<TComplex, TReal> Load(ref TComplex place) => new(place);

    public static OneComplex<TComplex, TReal> operator +(OneComplex<TComplex, TReal> left,
        OneComplex<TComplex, TReal> right) => new(left.Real + right.Real, left.Imaginary + right.Imaginary);

    public static OneComplex<TComplex, TReal> operator -(OneComplex<TComplex, TReal> left,
        OneComplex<TComplex, TReal> right) => new(left.Real - right.Real, left.Imaginary - right.Imaginary);

    public static OneComplex<TComplex, TReal> operator *(OneComplex<TComplex, TReal> value, TReal factor) =>
        new(value.Real * factor, value.Imaginary * factor);

    public OneComplex<TComplex, TReal> TimesImaginary(TReal factor) => new(-Imaginary * factor, Real * factor);

    public void Store(ref TComplex place) => place = Value;
}

internal readonly struct ComplexVector<TComplex, TReal>(Vector256<TReal> parts)
    : IComplexes<ComplexVector<TComplex, TReal>, TComplex, TReal> where TComplex : unmanaged where TReal : unmanaged
{
    readonly Vector256<TReal> parts = parts;

    internal static int Count => Vector256<TReal>.Count / 2;

    public static ComplexVector<TComplex, TReal> Load(ref TComplex place) =>
        new(Vector256.LoadUnsafe(ref Unsafe.As<TComplex, TReal>(ref place)));

    public static ComplexVector<TComplex, TReal> operator +(ComplexVector<TComplex, TReal> left,
        ComplexVector<TComplex, TReal> right) => new(left.parts + right.parts);

    public static ComplexVector<TComplex, TReal> operator -(ComplexVector<TComplex, TReal> left,
        ComplexVector<TComplex, TReal> right) => new(left.parts - right.parts);

    public static ComplexVector<TComplex, TReal> operator *(ComplexVector<TComplex, TReal> value, TReal factor) =>
        new(value.parts * factor);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ComplexVector<TComplex, TReal> TimesImaginary(TReal factor) => new(factor * (typeof(TReal) == typeof(float)
        ? (Vector256.Shuffle(parts.AsSingle(), Vector256.Create(1, 0, 3, 2, 5, 4, 7, 6))
            ^ Vector256.Create(-0f, 0, -0f, 0, -0f, 0, -0f, 0)).As<float, TReal>()
        : (Vector256.Shuffle(parts.AsDouble(), Vector256.Create(1, 0, 3, 2))
            ^ Vector256.Create(-0d, 0, -0d, 0)).As<double, TReal>()));

    public void Store(ref TComplex place) => parts.StoreUnsafe(ref Unsafe.As<TComplex, TReal>(ref place));
}
