using System;
using System.Collections;
using System.Collections.Generic;

namespace Hybridizer.KernelLibrary;

/// <summary>On the device an array is a value, so it needs a box to be an object.</summary>
abstract class ArrayBox : IList, ICloneable, IStructuralComparable, IStructuralEquatable
{
    public override bool Equals(object? other) => Boxes.AreSame(this, other);
    public override int GetHashCode() => throw Unhashable();

    // An array has these interfaces for the sake of type tests, and of them what LINQ uses.
    int ICollection.Count => Boxes.ToArray<byte[]>(this)!.Length;
    bool ICollection.IsSynchronized => false;
    object ICollection.SyncRoot => this;
    bool IList.IsFixedSize => true;
    bool IList.IsReadOnly => false;

    object? IList.this[int index]
    {
        get => Get(index);
        set => Set(index, value);
    }

    protected virtual object? Get(int index) => throw Untyped();
    protected virtual void Set(int index, object? value) => throw Untyped();

    IEnumerator IEnumerable.GetEnumerator() => throw Untyped();
    void ICollection.CopyTo(Array array, int index) => throw Untyped();
    int IList.Add(object? value) => throw Untyped();
    void IList.Clear() => throw Untyped();
    bool IList.Contains(object? value) => throw Untyped();
    int IList.IndexOf(object? value) => throw Untyped();
    void IList.Insert(int index, object? value) => throw Untyped();
    void IList.Remove(object? value) => throw Untyped();
    void IList.RemoveAt(int index) => throw Untyped();
    object ICloneable.Clone() => throw Untyped();
    int IStructuralComparable.CompareTo(object? other, IComparer comparer) => throw Untyped();
    bool IStructuralEquatable.Equals(object? other, IEqualityComparer comparer) => throw Untyped();
    int IStructuralEquatable.GetHashCode(IEqualityComparer comparer) => throw Untyped();

    protected static int Checked(int index, int length) =>
        (uint)index < (uint)length ? index : throw new ArgumentOutOfRangeException();

    internal static NotSupportedException Unhashable() => new("An array has no hash code in a kernel.");
    protected static NotSupportedException FixedSize() => new("An array has a fixed size.");
    static NotSupportedException Untyped() => new("A kernel can do this only with an array of a known element type.");
}

class ArrayBox<TArray> : ArrayBox
{
    internal required TArray Items;

    public override string ToString()
    {
        RequireOwnType();
        return Primitive.TypeName<TArray>();
    }

    /// <summary>For what would show that this is the box of an int[], when it holds a uint[].</summary>
    protected void RequireOwnType()
    {
        if (Items!.GetType() != typeof(TArray))
            throw new NotSupportedException("An array is used untyped only from a variable of its own type.");
    }
}

sealed class VectorBox<T> : ArrayBox<T[]>, IList<T>, IReadOnlyList<T>
{
    public int Count => Items.Length;
    public bool IsReadOnly => true;

    public T this[int index]
    {
        get => Items[Checked(index, Items.Length)];
        set => Items[Checked(index, Items.Length)] = value;
    }

    public int IndexOf(T item) => Array.IndexOf(Items, item);
    public bool Contains(T item) => IndexOf(item) >= 0;
    public void CopyTo(T[] array, int index) => Items.CopyTo(array, index);
    public IEnumerator<T> GetEnumerator() => new Enumerator(Items);
    public void Add(T item) => throw FixedSize();
    public void Clear() => throw FixedSize();
    public void Insert(int index, T item) => throw FixedSize();
    public bool Remove(T item) => throw FixedSize();
    public void RemoveAt(int index) => throw FixedSize();

    IEnumerator IEnumerable.GetEnumerator()
    {
        RequireOwnType();
        return GetEnumerator();
    }

    protected override object? Get(int index)
    {
        RequireOwnType();
        return Items[index];
    }

    protected override void Set(int index, object? value)
    {
        RequireOwnType();
        Items[index] = value is null ? default! : (T)value;
    }

    sealed class Enumerator(T[] items) : IEnumerator<T>
    {
        int index = -1, next;

        public T Current => (uint)index < (uint)items.Length ? items[index] : throw new InvalidOperationException();
        object? IEnumerator.Current => Current;
        public void Reset() => (index, next) = (-1, 0);
        public void Dispose() { }

        // With one test, so that the loop around it is a counted one.
        public bool MoveNext()
        {
            index = next;
            if (next >= items.Length) return false;
            next++;
            return true;
        }
    }
}

/// <summary>
/// Never made: its methods run on the box of an int[][] that is used as an IList of objects. That box is itself an
/// IEnumerable of them, by variance.
/// </summary>
abstract class ConvertingBox<TElement, T> : ArrayBox<TElement[]>, IList<T>
{
    public int Count => Items.Length;
    public bool IsReadOnly => true;

    public T this[int index]
    {
        get => (T)(object)Items[Checked(index, Items.Length)]!;
        set => Items[Checked(index, Items.Length)] = value is null ? default!
            : value is TElement element ? element : throw new ArrayTypeMismatchException();
    }

    public int IndexOf(T item) => item is null or TElement ? Array.IndexOf(Items, (TElement)(object)item!) : -1;
    public bool Contains(T item) => IndexOf(item) >= 0;

    public void CopyTo(T[] array, int index)
    {
        Span<T> target = array.AsSpan(index, Count);
        for (int i = 0; i < target.Length; i++) target[i] = this[i];
    }

    public abstract IEnumerator<T> GetEnumerator();
    public void Add(T item) => throw FixedSize();
    public void Clear() => throw FixedSize();
    public void Insert(int index, T item) => throw FixedSize();
    public bool Remove(T item) => throw FixedSize();
    public void RemoveAt(int index) => throw FixedSize();
}
