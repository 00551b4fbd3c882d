// .NET picks its default comparers by reflection, and its enums and structs inherit members that use it too.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Collections.Generic.EqualityComparer`1")]
sealed class DefaultEquality<T> : EqualityComparer<T>
{
    public static EqualityComparer<T> get_Default() => Primitive.Singleton<DefaultEquality<T>>();

    public override bool Equals(T? x, T? y)
    {
        if (x is null || y is null) return x is null && y is null;
        return Primitive.Is<T, IEquatable<T>>() ? ((IEquatable<T>)x).Equals(y) : x.Equals(y);
    }

    public override int GetHashCode(T value) => value is null ? 0 : value.GetHashCode();
}

[Replaces("System.Collections.Generic.Comparer`1")]
sealed class DefaultOrder<T> : Comparer<T>
{
    public static Comparer<T> get_Default() => Primitive.Singleton<DefaultOrder<T>>();

    public override int Compare(T? x, T? y)
    {
        if (x is null || y is null) return (x is null ? 0 : 1) - (y is null ? 0 : 1);
        if (Primitive.Is<T, IComparable<T>>()) return ((IComparable<T>)x).CompareTo(y);
        return x is IComparable plain ? plain.CompareTo(y) : throw new ArgumentException("The values have no order.");
    }
}

/// <summary>The transcoder calls these for what an enum inherits.</summary>
static class EnumMembers
{
    internal static string ToString<T>(ref T value) => Text.FromValue(ref value, null);
    internal static string ToString<T>(ref T value, string? format) => Text.FromValue(ref value, format);

    internal static bool Equals<T>(ref T value, object? other) =>
        other is T same && Primitive.IntegerValue(value) == Primitive.IntegerValue(same);

    internal static int GetHashCode<T>(ref T value) =>
        Unsafe.SizeOf<T>() == sizeof(long) ? Primitive.IntegerValue(value).GetHashCode() : (int)Primitive.IntegerValue(value);

    internal static int CompareTo<T>(ref T value, object? other)
    {
        if (other is not T same) return other is null ? 1 : throw new ArgumentException("The enums are of different types.");
        long first = Primitive.IntegerValue(value), second = Primitive.IntegerValue(same);
        if (Unsafe.SizeOf<T>() < sizeof(int)) return (int)(first - second);
        return Primitive.IsUnsigned<T>() ? ((ulong)first).CompareTo((ulong)second) : first.CompareTo(second);
    }
}

/// <summary>The transcoder calls these for what a struct inherits.</summary>
static class StructMembers
{
    internal static string ToString<T>(ref T value) => Text.FromValue(ref value, null);
}
