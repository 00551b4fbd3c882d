using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

/// <summary>The conversions between primitives that arrays make by themselves.</summary>
static class Widening
{
    internal static bool IsPrimitive(TypeCode code) => code is >= TypeCode.Boolean and <= TypeCode.Double;

    internal static void Copy(TypeCode from, ref byte source, TypeCode to, ref byte target, int count)
    {
        bool areTwins = from == to || (IsInteger(from) && IsInteger(to) && SizeOf(from) == SizeOf(to));
        if (areTwins) Blocks.Memmove<byte>(ref target, ref source, (nuint)count * (nuint)SizeOf(to));
        else if (!IsAllowed(from, to)) throw new ArrayTypeMismatchException();
        for (nint i = 0; !areTwins && i < count; i++)
            Convert(from, ref Unsafe.Add(ref source, i * SizeOf(from)), to, ref Unsafe.Add(ref target, i * SizeOf(to)));
    }

    /// <summary>As SetValue does with a box that is not of the array's own type.</summary>
    internal static void Store(object box, TypeCode to, ref byte target)
    {
        (TypeCode from, long bits) = box switch
        {
            bool => (TypeCode.Boolean, 0L),
            char value => (TypeCode.Char, value),
            sbyte value => (TypeCode.SByte, value),
            byte value => (TypeCode.Byte, value),
            short value => (TypeCode.Int16, value),
            ushort value => (TypeCode.UInt16, value),
            int value => (TypeCode.Int32, value),
            uint value => (TypeCode.UInt32, value),
            long value => (TypeCode.Int64, value),
            ulong value => (TypeCode.UInt64, (long)value),
            float value => (TypeCode.Single, BitConverter.SingleToInt32Bits(value)),
            double => (TypeCode.Double, 0L),
            Enum or nint or nuint =>
                throw new NotSupportedException("A kernel stores this only in an array of its own type."),
            _ => throw new InvalidCastException(),
        };
        if (!IsAllowed(from, to)) throw new ArgumentException("The value cannot be widened to the array's type.");
        Convert(from, ref Unsafe.As<long, byte>(ref bits), to, ref target);
    }

    static bool IsInteger(TypeCode code) => code is >= TypeCode.SByte and <= TypeCode.UInt64;
    static bool IsSigned(TypeCode code) => code is TypeCode.SByte or TypeCode.Int16 or TypeCode.Int32 or TypeCode.Int64;

    static int SizeOf(TypeCode code) => code switch
    {
        TypeCode.Boolean or TypeCode.SByte or TypeCode.Byte => 1,
        TypeCode.Char or TypeCode.Int16 or TypeCode.UInt16 => 2,
        TypeCode.Int32 or TypeCode.UInt32 or TypeCode.Single => 4,
        _ => 8,
    };

    // Of two different types.
    static bool IsAllowed(TypeCode from, TypeCode to)
    {
        if (from == TypeCode.Boolean || to == TypeCode.Boolean) return false;
        if (from >= TypeCode.Single || to >= TypeCode.Single) return from < to;
        return IsSigned(to) ? SizeOf(from) < SizeOf(to) : !IsSigned(from) && SizeOf(from) <= SizeOf(to);
    }

    static void Convert(TypeCode from, ref byte source, TypeCode to, ref byte target)
    {
        long bits = 0;
        Blocks.Memmove<byte>(ref Unsafe.As<long, byte>(ref bits), ref source, (nuint)SizeOf(from));
        int unused = 64 - 8 * SizeOf(from);
        if (IsSigned(from)) bits = bits << unused >> unused;
        if (to == TypeCode.Single)
            bits = BitConverter.SingleToInt32Bits(IsSigned(from) ? (float)bits : (float)(ulong)bits);
        if (to == TypeCode.Double)
        {
            bits = BitConverter.DoubleToInt64Bits(from == TypeCode.Single ? BitConverter.Int32BitsToSingle((int)bits)
                : IsSigned(from) ? (double)bits : (double)(ulong)bits);
        }
        Blocks.Memmove<byte>(ref target, ref Unsafe.As<long, byte>(ref bits), (nuint)SizeOf(to));
    }
}
