using System;
using System.Numerics;

#pragma warning disable CS1591 // The members are those of Half, and mean the same.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The upper half of a <see cref="float"/>: the same range, with 8 significant bits. It has the members of
/// <see cref="Half"/>. Each operation is done on floats, and rounds to nearest even.
/// </summary>
public readonly partial struct BFloat16 : IBinaryFloatingPointIeee754<BFloat16>, IMinMaxValue<BFloat16>,
    IUtf8SpanFormattable
{
    const int SignBit = 0x8000, MagnitudeBits = 0x7FFF, FractionLength = 7, Bias = 127;

    readonly ushort bits;

    BFloat16(int bits) => this.bits = (ushort)bits;

    public static BFloat16 Zero => default;
    public static BFloat16 NegativeZero => new(SignBit);
    public static BFloat16 One => new(0x3F80);
    public static BFloat16 NegativeOne => -One;
    public static BFloat16 Epsilon => new(1);
    public static BFloat16 MaxValue => new(0x7F7F);
    public static BFloat16 MinValue => -MaxValue;
    public static BFloat16 PositiveInfinity => new(0x7F80);
    public static BFloat16 NegativeInfinity => -PositiveInfinity;
    public static BFloat16 NaN => new(0xFFC0);
    public static BFloat16 E => new(0x402E);
    public static BFloat16 Pi => new(0x4049);
    public static BFloat16 Tau => new(0x40C9);

    static BFloat16 IAdditiveIdentity<BFloat16, BFloat16>.AdditiveIdentity => Zero;
    static BFloat16 IMultiplicativeIdentity<BFloat16, BFloat16>.MultiplicativeIdentity => One;
    static BFloat16 IBinaryNumber<BFloat16>.AllBitsSet => new(-1);
    static int INumberBase<BFloat16>.Radix => 2;

    float Single => BitConverter.Int32BitsToSingle(bits << 16);

    /// <summary>The value that has this encoding, as in a file of weights.</summary>
    public static BFloat16 FromBits(ushort bits) => new(bits);

    /// <summary>The encoding: the sign, 8 bits of exponent and 7 of fraction.</summary>
    public ushort ToBits() => bits;

    public static BFloat16 operator +(BFloat16 left, BFloat16 right) => (BFloat16)(left.Single + right.Single);
    public static BFloat16 operator -(BFloat16 left, BFloat16 right) => (BFloat16)(left.Single - right.Single);
    public static BFloat16 operator *(BFloat16 left, BFloat16 right) => (BFloat16)(left.Single * right.Single);
    public static BFloat16 operator /(BFloat16 left, BFloat16 right) => (BFloat16)(left.Single / right.Single);
    public static BFloat16 operator %(BFloat16 left, BFloat16 right) => (BFloat16)(left.Single % right.Single);
    public static BFloat16 operator +(BFloat16 value) => value;
    public static BFloat16 operator -(BFloat16 value) => new(value.bits ^ SignBit);
    public static BFloat16 operator ++(BFloat16 value) => value + One;
    public static BFloat16 operator --(BFloat16 value) => value - One;

    public static bool operator ==(BFloat16 left, BFloat16 right) => left.Single == right.Single;
    public static bool operator !=(BFloat16 left, BFloat16 right) => left.Single != right.Single;
    public static bool operator <(BFloat16 left, BFloat16 right) => left.Single < right.Single;
    public static bool operator >(BFloat16 left, BFloat16 right) => left.Single > right.Single;
    public static bool operator <=(BFloat16 left, BFloat16 right) => left.Single <= right.Single;
    public static bool operator >=(BFloat16 left, BFloat16 right) => left.Single >= right.Single;

    static BFloat16 IBitwiseOperators<BFloat16, BFloat16, BFloat16>.operator &(BFloat16 left, BFloat16 right) =>
        new(left.bits & right.bits);
    static BFloat16 IBitwiseOperators<BFloat16, BFloat16, BFloat16>.operator |(BFloat16 left, BFloat16 right) =>
        new(left.bits | right.bits);
    static BFloat16 IBitwiseOperators<BFloat16, BFloat16, BFloat16>.operator ^(BFloat16 left, BFloat16 right) =>
        new(left.bits ^ right.bits);
    static BFloat16 IBitwiseOperators<BFloat16, BFloat16, BFloat16>.operator ~(BFloat16 value) => new(~value.bits);

    public bool Equals(BFloat16 other) => Single.Equals(other.Single);
    public override bool Equals(object? obj) => obj is BFloat16 other && Equals(other);
    public override int GetHashCode() => Single.GetHashCode() >>> 16;
    public int CompareTo(BFloat16 other) => Single.CompareTo(other.Single);

    public int CompareTo(object? obj) => obj switch
    {
        null => 1,
        BFloat16 other => CompareTo(other),
        _ => throw new ArgumentException("The object is not a BFloat16.", nameof(obj)),
    };

    public static bool IsEvenInteger(BFloat16 value) => float.IsEvenInteger(value.Single);
    public static bool IsFinite(BFloat16 value) => float.IsFinite(value.Single);
    public static bool IsInfinity(BFloat16 value) => float.IsInfinity(value.Single);
    public static bool IsInteger(BFloat16 value) => float.IsInteger(value.Single);
    public static bool IsNaN(BFloat16 value) => float.IsNaN(value.Single);
    public static bool IsNegative(BFloat16 value) => float.IsNegative(value.Single);
    public static bool IsNegativeInfinity(BFloat16 value) => float.IsNegativeInfinity(value.Single);
    public static bool IsNormal(BFloat16 value) => float.IsNormal(value.Single);
    public static bool IsOddInteger(BFloat16 value) => float.IsOddInteger(value.Single);
    public static bool IsPositive(BFloat16 value) => float.IsPositive(value.Single);
    public static bool IsPositiveInfinity(BFloat16 value) => float.IsPositiveInfinity(value.Single);
    public static bool IsPow2(BFloat16 value) => float.IsPow2(value.Single);
    public static bool IsRealNumber(BFloat16 value) => float.IsRealNumber(value.Single);
    public static bool IsSubnormal(BFloat16 value) => float.IsSubnormal(value.Single);
    public static bool IsZero(BFloat16 value) => value == Zero;
    static bool INumberBase<BFloat16>.IsCanonical(BFloat16 value) => true;
    static bool INumberBase<BFloat16>.IsComplexNumber(BFloat16 value) => false;
    static bool INumberBase<BFloat16>.IsImaginaryNumber(BFloat16 value) => false;

    int BiasedExponent => (bits & MagnitudeBits) >> FractionLength;
    sbyte Exponent => (sbyte)(BiasedExponent - Bias);
    byte Significand => (byte)(bits & ((1 << FractionLength) - 1) | Math.Min(BiasedExponent, 1) << FractionLength);

    int IFloatingPoint<BFloat16>.GetExponentByteCount() => 1;
    int IFloatingPoint<BFloat16>.GetExponentShortestBitLength() =>
        ((IBinaryInteger<sbyte>)Exponent).GetShortestBitLength();
    int IFloatingPoint<BFloat16>.GetSignificandByteCount() => 1;
    int IFloatingPoint<BFloat16>.GetSignificandBitLength() => FractionLength + 1;
    bool IFloatingPoint<BFloat16>.TryWriteExponentBigEndian(Span<byte> destination, out int bytesWritten) =>
        TryWrite((byte)Exponent, destination, out bytesWritten);
    bool IFloatingPoint<BFloat16>.TryWriteExponentLittleEndian(Span<byte> destination, out int bytesWritten) =>
        TryWrite((byte)Exponent, destination, out bytesWritten);
    bool IFloatingPoint<BFloat16>.TryWriteSignificandBigEndian(Span<byte> destination, out int bytesWritten) =>
        TryWrite(Significand, destination, out bytesWritten);
    bool IFloatingPoint<BFloat16>.TryWriteSignificandLittleEndian(Span<byte> destination, out int bytesWritten) =>
        TryWrite(Significand, destination, out bytesWritten);

    static bool TryWrite(byte value, Span<byte> destination, out int bytesWritten)
    {
        bytesWritten = Math.Min(destination.Length, 1);
        destination[..bytesWritten].Fill(value);
        return bytesWritten > 0;
    }
}
