using System;

#pragma warning disable CS1591 // The summary of a type says all that there is to say of its members.
#pragma warning disable CS8981 // CUDA spells it in lower case.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>CUDA's 16-bit float. Each operation rounds to nearest even.</summary>
[IntrinsicType("half")]
[IntrinsicInclude("<cuda_fp16.h>", Flavor = (int)HybridizerFlavor.CUDA)]
public readonly struct half : IEquatable<half>
{
    internal readonly ushort Bits;

    public half(float value) => Bits = HalfBits.FromSingle(value);
    half(uint bits, int shift) => Bits = (ushort)(bits >> shift);

    public static implicit operator float(half value) => HalfBits.ToSingle(value.Bits);
    public static explicit operator half(float value) => new(value);

    public static half operator +(half a, half b) => new((float)a + (float)b);
    public static half operator -(half a, half b) => new((float)a - (float)b);
    public static half operator *(half a, half b) => new((float)a * (float)b);
    public static half operator /(half a, half b) => new((float)a / (float)b);
    public static half operator -(half a) => new(a.Bits ^ 0x8000U, 0);

    public static bool operator ==(half a, half b) => (float)a == (float)b;
    public static bool operator !=(half a, half b) => (float)a != (float)b;
    public static bool operator <(half a, half b) => (float)a < (float)b;
    public static bool operator >(half a, half b) => (float)a > (float)b;
    public static bool operator <=(half a, half b) => (float)a <= (float)b;
    public static bool operator >=(half a, half b) => (float)a >= (float)b;

    public bool Equals(half other) => ((float)this).Equals(other);
    public override bool Equals(object? obj) => obj is half other && Equals(other);
    public override int GetHashCode() => ((float)this).GetHashCode();
    public override string ToString() => ((float)this).ToString();

    internal static half FromPair(uint bits, int shift) => new(bits, shift);
}

/// <summary>
/// Two <see cref="half"/> values, on which a GPU works at once. As in CUDA, a comparison is true if it is true of both
/// components, so <c>==</c> and <c>!=</c> can both be false.
/// </summary>
[IntrinsicType("half2")]
[IntrinsicInclude("<cuda_fp16.h>", Flavor = (int)HybridizerFlavor.CUDA)]
public struct half2 : IEquatable<half2>
{
    // One field, so that it is aligned and loaded as a whole.
    uint bits;

    public half2(half x, half y) => bits = x.Bits | (uint)y.Bits << 16;
    public half2(half both) : this(both, both) { }
    public half2(float x, float y) : this(new half(x), new half(y)) { }
    public half2(float both) : this(new half(both)) { }
    public half2(float2 pair) : this(pair.x, pair.y) { }

    public half x
    {
        readonly get => half.FromPair(bits, 0);
        set => this = new half2(value, y);
    }

    public half y
    {
        readonly get => half.FromPair(bits, 16);
        set => this = new half2(x, value);
    }

    public static implicit operator float2(half2 pair) => new(pair.x, pair.y);

    public static half2 operator +(half2 a, half2 b) => new() { bits = HalfBits.AddPairs(a.bits, b.bits) };
    public static half2 operator -(half2 a, half2 b) => new() { bits = HalfBits.SubtractPairs(a.bits, b.bits) };
    public static half2 operator *(half2 a, half2 b) => new() { bits = HalfBits.MultiplyPairs(a.bits, b.bits) };
    public static half2 operator /(half2 a, half2 b) => new(a.x / b.x, a.y / b.y);
    public static half2 operator -(half2 a) => new() { bits = a.bits ^ 0x80008000 };

    public static bool operator ==(half2 a, half2 b) => a.x == b.x && a.y == b.y;
    public static bool operator !=(half2 a, half2 b) => a.x != b.x && a.y != b.y;
    public static bool operator <(half2 a, half2 b) => a.x < b.x && a.y < b.y;
    public static bool operator >(half2 a, half2 b) => b < a;
    public static bool operator <=(half2 a, half2 b) => a.x <= b.x && a.y <= b.y;
    public static bool operator >=(half2 a, half2 b) => b <= a;

    public readonly bool Equals(half2 other) => x.Equals(other.x) && y.Equals(other.y);
    public override readonly bool Equals(object? obj) => obj is half2 other && Equals(other);
    public override readonly int GetHashCode() => x.GetHashCode() * 31 + y.GetHashCode();
}

/// <summary>The kernel library replaces these methods by the GPU's instructions.</summary>
internal static class HalfBits
{
    internal static float ToSingle(ushort bits) => (float)BitConverter.UInt16BitsToHalf(bits);
    internal static ushort FromSingle(float value) => BitConverter.HalfToUInt16Bits((Half)value);
    internal static uint AddPairs(uint a, uint b) => Pair(Low(a) + Low(b), Low(a >> 16) + Low(b >> 16));
    internal static uint SubtractPairs(uint a, uint b) => Pair(Low(a) - Low(b), Low(a >> 16) - Low(b >> 16));
    internal static uint MultiplyPairs(uint a, uint b) => Pair(Low(a) * Low(b), Low(a >> 16) * Low(b >> 16));

    static float Low(uint pair) => ToSingle((ushort)pair);
    static uint Pair(float low, float high) => FromSingle(low) | (uint)FromSingle(high) << 16;
}
