// .NET picks its default comparers by reflection.
using System;
using System.Collections.Generic;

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
    public override bool Equals(object? other) => Identities.AreOneComparer(this, other);
    public override int GetHashCode() => GetType().GetHashCode();
}

[Replaces("System.Collections.Generic.Comparer`1")]
sealed class DefaultOrder<T> : Comparer<T>
{
    public static Comparer<T> get_Default() => Primitive.Singleton<DefaultOrder<T>>();

    public override int Compare(T? x, T? y)
    {
        if (x is null || y is null) return (x is null ? 0 : 1) - (y is null ? 0 : 1);
        if (Primitive.Is<T, IComparable<T>>()) return ((IComparable<T>)x).CompareTo(y);
        if (!typeof(T).IsValueType && ReferenceEquals(x, y)) return 0;
        if (x is IComparable first) return first.CompareTo(y);
        if (y is IComparable second) return -second.CompareTo(x);
        throw new ArgumentException("The values have no order.");
    }

    public override bool Equals(object? other) => Identities.AreOneComparer(this, other);
    public override int GetHashCode() => GetType().GetHashCode();
}
