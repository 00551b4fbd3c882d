// What types inherit from Object, ValueType and Enum works by reflection in .NET.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

/// <summary>The transcoder calls these for what an enum inherits.</summary>
static class EnumMembers
{
    internal static string ToString<T>(ref T value) where T : struct, Enum => EnumText.Format(value, null);
    internal static string ToString<T>(ref T value, IFormatProvider? provider) where T : struct, Enum =>
        EnumText.Format(value, null);
    internal static string ToString<T>(ref T value, string? format, IFormatProvider? provider) where T : struct, Enum =>
        EnumText.Format(value, format);
    internal static bool TryFormat<T>(ref T value, Span<char> target, out int count, ReadOnlySpan<char> format,
        IFormatProvider? provider) where T : struct, Enum => Enums.TryFormat(value, target, out count, format);

    // Of IConvertible, for Convert's methods.
    internal static int ToInt32<T>(ref T value, IFormatProvider? provider) => checked((int)EnumText.Number(value));
    internal static uint ToUInt32<T>(ref T value, IFormatProvider? provider) => checked((uint)EnumText.Number(value));
    internal static long ToInt64<T>(ref T value, IFormatProvider? provider) => checked((long)EnumText.Number(value));
    internal static ulong ToUInt64<T>(ref T value, IFormatProvider? provider) => checked((ulong)EnumText.Number(value));
    internal static byte ToByte<T>(ref T value, IFormatProvider? provider) => checked((byte)EnumText.Number(value));

    internal static bool Equals<T>(ref T value, object? other) =>
        other is T same && Primitive.IntegerValue(value) == Primitive.IntegerValue(same);

    internal static int GetHashCode<T>(ref T value) =>
        Unsafe.SizeOf<T>() == sizeof(long)
            ? Primitive.IntegerValue(value).GetHashCode()
            : (int)Primitive.IntegerValue(value);

    internal static int CompareTo<T>(ref T value, object? other)
    {
        if (other is not T same)
            return other is null ? 1 : throw new ArgumentException("The enums are of different types.");
        long first = Primitive.IntegerValue(value), second = Primitive.IntegerValue(same);
        if (Unsafe.SizeOf<T>() < sizeof(int)) return (int)(first - second);
        return Primitive.IsUnsigned<T>() ? ((ulong)first).CompareTo((ulong)second) : first.CompareTo(second);
    }
}

/// <summary>The transcoder calls these for what a struct inherits.</summary>
static class StructMembers
{
    internal static string ToString<T>(ref T value) => Primitive.TypeName<T>();

    internal static bool Equals<T>(ref T value, object? other)
    {
        if (other is not T same) return false;
        RefuseInlineArray<T>();
        return Primitive.FieldsEqual(ref value, ref same);
    }

    internal static int GetHashCode<T>(ref T value)
    {
        RefuseInlineArray<T>();
        return Hashes.Private(Primitive.FieldsHash(ref value));
    }

    // .NET asks a field's Equals(object), with which its IEquatable need not agree.
    internal static bool AndEqual<T>(bool soFar, T first, T second) => typeof(T).IsPrimitive
        ? soFar & EqualityComparer<T>.Default.Equals(first, second)
        : soFar && (first is null ? second is null : first.Equals(second));

    internal static int Combine<T>(int hash, T field) => hash * 31 + (field is null ? 0 : field.GetHashCode());

    // .NET 8 looks at the first element.
    static void RefuseInlineArray<T>()
    {
        if (Primitive.IsInlineArray<T>() && Primitive.FrameworkVersion() >= 9)
            throw new NotSupportedException("An inline array has no Equals or GetHashCode.");
    }
}

/// <summary>The transcoder calls these for what a class inherits.</summary>
static class ClassMembers
{
    internal static string ToString<T>(T instance) => Primitive.TypeName<T>();
}
