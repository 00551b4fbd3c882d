using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

/// <summary>What the transcoder calls when a value becomes an object, and back.</summary>
static class Boxes
{
    internal static object? FromNullable<T>(T? value) where T : struct =>
        value.HasValue ? value.GetValueOrDefault() : null;
    internal static T? ToNullable<T>(object? box) where T : struct => box is null ? null : new T?((T)box);

    // A box answers type tests by T, so T has to be the truth.
    internal static VectorBox<T>? FromVector<T>(T[]? array)
    {
        if (array is null) return null;
        if (!typeof(T).IsValueType && array.GetType() != typeof(T[]))
            throw new NotSupportedException("An array becomes an object only from a variable of its own type.");
        return new VectorBox<T> { Items = array };
    }

    internal static ArrayBox<TArray>? FromArray<TArray>(TArray? array) =>
        array is null ? null : new ArrayBox<TArray> { Items = array };

    internal static TArray? ToArray<TArray>(object? box) =>
        box is null ? default : Unsafe.As<ArrayBox<TArray>>(box).Items;

    internal static bool AreSame(object? first, object? second) =>
        first == second ||
            (first is ArrayBox && second is ArrayBox && ToArray<byte[]>(first) == ToArray<byte[]>(second));
}

/// <summary>On the device an array is a value, so it needs a box to be an object.</summary>
abstract class ArrayBox
{
    public override bool Equals(object? other) => Boxes.AreSame(this, other);
    public override int GetHashCode() => throw new NotSupportedException("An array has no hash code in a kernel.");
}

class ArrayBox<TArray> : ArrayBox
{
    internal required TArray Items;
}

sealed class VectorBox<T> : ArrayBox<T[]>, IList<T>, IReadOnlyList<T>
{
    public int Count => Items.Length;
    public bool IsReadOnly => true;

    public T this[int index]
    {
        get => Items[Checked(index)];
        set => Items[Checked(index)] = value;
    }

    public int IndexOf(T item) => Array.IndexOf(Items, item);
    public bool Contains(T item) => IndexOf(item) >= 0;
    public void CopyTo(T[] array, int index) => Items.CopyTo(array, index);
    public IEnumerator<T> GetEnumerator() => new Enumerator(Items);
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    public void Add(T item) => throw FixedSize();
    public void Clear() => throw FixedSize();
    public void Insert(int index, T item) => throw FixedSize();
    public bool Remove(T item) => throw FixedSize();
    public void RemoveAt(int index) => throw FixedSize();

    int Checked(int index) => (uint)index < (uint)Items.Length ? index : throw new ArgumentOutOfRangeException();
    static NotSupportedException FixedSize() => new("An array has a fixed size.");

    sealed class Enumerator(T[] items) : IEnumerator<T>
    {
        int index = -1;

        public T Current => (uint)index < (uint)items.Length ? items[index] : throw new InvalidOperationException();
        object? IEnumerator.Current => Current;
        public bool MoveNext() => index < items.Length && ++index < items.Length;
        public void Reset() => index = -1;
        public void Dispose() { }
    }
}
