using System;
using System.Numerics;

#pragma warning disable CS1591 // The members are those of Half, and mean the same.

namespace Hybridizer.Runtime.CUDAImports;

public readonly partial struct BFloat16
{
    public static explicit operator BFloat16(float value) => new(BFloat16Bits.FromSingle(value));

    // Rounds to odd first: the last bit of the float tells whether any was dropped, so nothing is rounded twice.
    public static explicit operator BFloat16(double value)
    {
        float near = (float)value;
        int nearBits = BitConverter.SingleToInt32Bits(near);
        double size = Math.Abs(value), nearSize = Math.Abs(near);
        int odd = size > nearSize ? nearBits | 1 : size < nearSize ? nearBits - 1 | 1 : nearBits;
        return (BFloat16)BitConverter.Int32BitsToSingle(odd);
    }

    public static implicit operator BFloat16(byte value) => (BFloat16)(float)value;
    public static implicit operator BFloat16(sbyte value) => (BFloat16)(float)value;
    public static explicit operator BFloat16(char value) => (BFloat16)(float)value;
    public static explicit operator BFloat16(short value) => (BFloat16)(float)value;
    public static explicit operator BFloat16(ushort value) => (BFloat16)(float)value;
    public static explicit operator BFloat16(Half value) => (BFloat16)(float)value;
    public static explicit operator BFloat16(int value) => (BFloat16)(double)value;
    public static explicit operator BFloat16(uint value) => (BFloat16)(double)value;
    public static explicit operator BFloat16(decimal value) => (BFloat16)(double)value;
    public static explicit operator BFloat16(long value) => FromInteger(value);
    public static explicit operator BFloat16(ulong value) => FromInteger(value);
    public static explicit operator BFloat16(nint value) => FromInteger(value);
    public static explicit operator BFloat16(nuint value) => FromInteger(value);
    public static explicit operator BFloat16(Int128 value) => FromInteger(value);
    public static explicit operator BFloat16(UInt128 value) => FromInteger(value);

    public static explicit operator float(BFloat16 value) => value.Single;
    public static explicit operator double(BFloat16 value) => value.Single;
    public static explicit operator Half(BFloat16 value) => (Half)value.Single;
    public static explicit operator decimal(BFloat16 value) => (decimal)value.Single;
    public static explicit operator byte(BFloat16 value) => (byte)value.Single;
    public static explicit operator sbyte(BFloat16 value) => (sbyte)value.Single;
    public static explicit operator char(BFloat16 value) => (char)value.Single;
    public static explicit operator short(BFloat16 value) => (short)value.Single;
    public static explicit operator ushort(BFloat16 value) => (ushort)value.Single;
    public static explicit operator int(BFloat16 value) => (int)value.Single;
    public static explicit operator uint(BFloat16 value) => (uint)value.Single;
    public static explicit operator long(BFloat16 value) => (long)value.Single;
    public static explicit operator ulong(BFloat16 value) => (ulong)value.Single;
    public static explicit operator nint(BFloat16 value) => (nint)value.Single;
    public static explicit operator nuint(BFloat16 value) => (nuint)value.Single;
    public static explicit operator Int128(BFloat16 value) => (Int128)value.Single;
    public static explicit operator UInt128(BFloat16 value) => (UInt128)value.Single;
    public static explicit operator checked byte(BFloat16 value) => checked((byte)value.Single);
    public static explicit operator checked sbyte(BFloat16 value) => checked((sbyte)value.Single);
    public static explicit operator checked char(BFloat16 value) => checked((char)value.Single);
    public static explicit operator checked short(BFloat16 value) => checked((short)value.Single);
    public static explicit operator checked ushort(BFloat16 value) => checked((ushort)value.Single);
    public static explicit operator checked int(BFloat16 value) => checked((int)value.Single);
    public static explicit operator checked uint(BFloat16 value) => checked((uint)value.Single);
    public static explicit operator checked long(BFloat16 value) => checked((long)value.Single);
    public static explicit operator checked ulong(BFloat16 value) => checked((ulong)value.Single);
    public static explicit operator checked nint(BFloat16 value) => checked((nint)value.Single);
    public static explicit operator checked nuint(BFloat16 value) => checked((nuint)value.Single);
    public static explicit operator checked Int128(BFloat16 value) => checked((Int128)value.Single);
    public static explicit operator checked UInt128(BFloat16 value) => checked((UInt128)value.Single);

    public static BFloat16 CreateChecked<TOther>(TOther value) where TOther : INumberBase<TOther> =>
        TOther.IsComplexNumber(value) || TOther.IsImaginaryNumber(value)
            ? (BFloat16)double.CreateChecked(value)
            : CreateTruncating(value);

    public static BFloat16 CreateSaturating<TOther>(TOther value) where TOther : INumberBase<TOther> =>
        CreateTruncating(value);

    public static BFloat16 CreateTruncating<TOther>(TOther value) where TOther : INumberBase<TOther>
    {
        if (typeof(TOther) == typeof(BFloat16)) return (BFloat16)(object)value;
        if (typeof(TOther) == typeof(float)) return (BFloat16)(float)(object)value;
        if (typeof(TOther) == typeof(long) || typeof(TOther) == typeof(nint))
            return FromInteger(long.CreateTruncating(value));
        if (typeof(TOther) == typeof(ulong) || typeof(TOther) == typeof(nuint))
            return FromInteger(ulong.CreateTruncating(value));
        if (typeof(TOther) == typeof(Int128)) return FromInteger((Int128)(object)value);
        if (typeof(TOther) == typeof(UInt128)) return FromInteger((UInt128)(object)value);
        return (BFloat16)double.CreateTruncating(value);
    }

    static bool INumberBase<BFloat16>.TryConvertFromChecked<TOther>(TOther value, out BFloat16 result) =>
        Give(CreateChecked(value), out result);
    static bool INumberBase<BFloat16>.TryConvertFromSaturating<TOther>(TOther value, out BFloat16 result) =>
        Give(CreateSaturating(value), out result);
    static bool INumberBase<BFloat16>.TryConvertFromTruncating<TOther>(TOther value, out BFloat16 result) =>
        Give(CreateTruncating(value), out result);
    static bool INumberBase<BFloat16>.TryConvertToChecked<TOther>(BFloat16 value, out TOther result) =>
        Give(TOther.CreateChecked(value.Single), out result);
    static bool INumberBase<BFloat16>.TryConvertToSaturating<TOther>(BFloat16 value, out TOther result) =>
        Give(TOther.CreateSaturating(value.Single), out result);
    static bool INumberBase<BFloat16>.TryConvertToTruncating<TOther>(BFloat16 value, out TOther result) =>
        Give(TOther.CreateTruncating(value.Single), out result);

    static bool Give<T>(T value, out T result)
    {
        result = value;
        return true;
    }

    // Rounds to odd as well, with few enough bits for a double.
    static BFloat16 FromInteger<T>(T value) where T : IBinaryInteger<T>
    {
        int excess = Math.Max(value.GetShortestBitLength() - 32, 0);
        T kept = value >> excess;
        long odd = long.CreateTruncating(kept) | (kept << excess == value ? 0L : 1L);
        return (BFloat16)(odd * BitConverter.Int64BitsToDouble((1023L + excess) << 52));
    }
}

/// <summary>On a GPU, the kernel library replaces this method by an instruction.</summary>
internal static class BFloat16Bits
{
    /// <summary>Every NaN becomes the one that the instruction gives.</summary>
    internal static ushort FromSingle(float value)
    {
        uint bits = BitConverter.SingleToUInt32Bits(value);
        return (ushort)(float.IsNaN(value) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    }
}
