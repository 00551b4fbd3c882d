using System;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

/// <summary>In kernels a delegate is a value, so it needs a box to be an object or a <see cref="Delegate"/>.</summary>
abstract class DelegateBox
{
    internal abstract object Combine(object other);
    internal abstract object? Remove(object other);
    internal abstract Delegate[] Split();

    /// <summary>If not, they are two objects in .NET.</summary>
    internal abstract bool HasSameBits(object other);
}

sealed class DelegateBox<T> : DelegateBox, ICloneable where T : Delegate
{
    internal required T Value;

    T[] Items => Primitive.TargetOf(Value) is InvocationList<T> list ? list.Items : [Value];

    public override bool Equals(object? other) => other is T && other is DelegateBox<T> box && Value == box.Value;
    public override int GetHashCode() => RuntimeHelpers.GetHashCode(Primitive.TargetOf(Items[^1]));
    public override string ToString() => Primitive.TypeName<T>();
    public object Clone() => Value;

    internal override bool HasSameBits(object other) =>
        other is DelegateBox<T> box && ReferenceEquals(Value, box.Value);

    internal override object Combine(object other) => Join(Items, ItemsOf(other))!;

    // The last run of the other's targets goes.
    internal override object? Remove(object other)
    {
        ReadOnlySpan<T> items = Items, removed = ItemsOf(other);
        for (int start = items.Length - removed.Length; start >= 0; start--)
        {
            if (InvocationList<T>.AreEqual(items.Slice(start, removed.Length), removed))
                return Join(items[..start], items[(start + removed.Length)..]);
        }
        return this;
    }

    internal override Delegate[] Split()
    {
        T[] items = Items;
        var boxes = new Delegate[items.Length];
        for (int i = 0; i < items.Length; i++) boxes[i] = items[i];
        return boxes;
    }

    static T[] ItemsOf(object other) =>
        other is DelegateBox<T> box ? box.Items : throw new ArgumentException("Delegates must be of the same type.");

    static T? Join(ReadOnlySpan<T> first, ReadOnlySpan<T> second)
    {
        var items = new T[first.Length + second.Length];
        for (int i = 0; i < items.Length; i++) items[i] = i < first.Length ? first[i] : second[i - first.Length];
        return items.Length > 1 ? Primitive.InvokeAll(new InvocationList<T> { Items = items })
            : items.Length == 1 ? items[0]
            : null;
    }
}

[Replaces("System.Delegate"), Replaces("System.MulticastDelegate")]
static class Delegates
{
    public static Delegate? Combine(Delegate? first, Delegate? second) =>
        first is null || second is null ? first ?? second : Unsafe.As<Delegate>(BoxOf(first).Combine(second));

    public static Delegate? Remove(Delegate? source, Delegate? value) =>
        source is null || value is null ? source : Unsafe.As<Delegate>(BoxOf(source).Remove(value));

    public static Delegate[] GetInvocationList(Delegate value) => BoxOf(value).Split();
    public static bool op_Equality(Delegate? first, Delegate? second) => Equals(first, second);
    public static bool op_Inequality(Delegate? first, Delegate? second) => !Equals(first, second);

    internal static bool AreEqualLists(object? first, object? second) =>
        first is InvocationList list && list.HasItemsOf(second);

    /// <summary>Two boxes with the same contents may be one delegate of .NET's, or two.</summary>
    internal static void RequireIdentity(object? first, object? second)
    {
        if (first is DelegateBox box && second is DelegateBox other
            && Primitive.AddressOf(box) != Primitive.AddressOf(other) && box.HasSameBits(other))
            throw new NotSupportedException("A kernel cannot compare delegates by reference, only with their own ==.");
    }

    internal static void RequireLockable(object? value)
    {
        if (value is DelegateBox) throw new NotSupportedException("A kernel cannot lock a delegate.");
    }

    static DelegateBox BoxOf(Delegate value) => Unsafe.As<DelegateBox>(value);
}
