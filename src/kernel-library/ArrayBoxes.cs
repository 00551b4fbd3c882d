using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.KernelLibrary;

/// <summary>On the device an array is a value, so it needs a box to be an object. Indices here are flat.</summary>
abstract class ArrayBox : IList, ICloneable, IStructuralComparable, IStructuralEquatable
{
    internal abstract int Length { get; }
    internal abstract int Rank { get; }
    internal abstract long ByteLength { get; }
    internal abstract TypeCode ElementCode { get; }
    internal abstract bool HoldsValues { get; }
    internal abstract bool HasReferences { get; }
    internal abstract object? DefaultElement { get; }

    /// <summary>Where the object's fields would start in .NET, counted back from its elements.</summary>
    internal abstract ref byte RawData { get; }

    internal abstract int GetLength(int axis);
    internal abstract ref byte At(int index);
    internal abstract object? Get(int index);
    internal abstract void Set(int index, object? value);
    internal abstract bool Accepts(object? value);
    internal abstract bool TrySet(int index, object? value);
    internal abstract void Clear(int index, int length);

    /// <summary>False if the source is of another type.</summary>
    internal abstract bool TryCopyAlike(ArrayBox source, int sourceIndex, int index, int length);

    public abstract object Clone();
    public IEnumerator GetEnumerator() => new UntypedEnumerator(this);

    public override bool Equals(object? other) => Boxes.AreSame(this, other);
    public override int GetHashCode() => RuntimeHelpers.GetHashCode(this);

    int ICollection.Count => Boxes.Peek<byte[]>(this).Length;
    bool ICollection.IsSynchronized => false;
    object ICollection.SyncRoot => this;
    bool IList.IsFixedSize => true;
    bool IList.IsReadOnly => false;

    Array Untyped => Unsafe.As<Array>(this);

    object? IList.this[int index]
    {
        get => Untyped.GetValue(index);
        set => Untyped.SetValue(value, index);
    }

    void ICollection.CopyTo(Array array, int index) => Untyped.CopyTo(array, index);
    void IList.Clear() => Clear(0, Length);
    bool IList.Contains(object? value) => Array.IndexOf(Untyped, value) >= 0;
    int IList.IndexOf(object? value) => Array.IndexOf(Untyped, value);
    int IList.Add(object? value) => throw FixedSize();
    void IList.Insert(int index, object? value) => throw FixedSize();
    void IList.Remove(object? value) => throw FixedSize();
    void IList.RemoveAt(int index) => throw FixedSize();

    int IStructuralComparable.CompareTo(object? other, IComparer comparer)
    {
        if (other is null) return 1;
        if (other is not Array array || array.Length != Length)
            throw new ArgumentException("The object is not an array of the same length.");
        int order = 0;
        for (int i = 0; order == 0 && i < Length; i++) order = comparer.Compare(Untyped.GetValue(i), array.GetValue(i));
        return order;
    }

    bool IStructuralEquatable.Equals(object? other, IEqualityComparer comparer)
    {
        if (Equals(other)) return true;
        if (other is not Array array || array.Length != Length) return false;
        bool areEqual = true;
        for (int i = 0; areEqual && i < Length; i++) areEqual = comparer.Equals(Untyped.GetValue(i), array.GetValue(i));
        return areEqual;
    }

    // .NET looks at the last eight.
    int IStructuralEquatable.GetHashCode(IEqualityComparer comparer)
    {
        ArgumentNullException.ThrowIfNull(comparer);
        HashCode hash = default;
        for (int i = Math.Max(0, Length - 8); i < Length; i++) hash.Add(comparer.GetHashCode(Untyped.GetValue(i)!));
        return hash.ToHashCode();
    }

    protected static int Checked(int index, int length) =>
        (uint)index < (uint)length ? index : throw new ArgumentOutOfRangeException();

    protected static NotSupportedException FixedSize() => new("An array has a fixed size.");

    sealed class UntypedEnumerator(ArrayBox array) : IEnumerator
    {
        int index = -1;

        public object? Current =>
            (uint)index < (uint)array.Length ? array.Get(index) : throw new InvalidOperationException();
        public bool MoveNext() => index < array.Length && ++index < array.Length;
        public void Reset() => index = -1;
    }
}

/// <summary>The transcoder gives this to the boxes of arrays whose elements need boxes too, such as int[][].</summary>
interface IArrayOfBoxed;

abstract class ArrayBox<TArray> : ArrayBox
{
    internal TArray Items = default!;
}

/// <summary>An array of any rank, whose elements are T. The transcoder sees through the casts to Array.</summary>
class ArrayBox<TArray, T> : ArrayBox<TArray>
{
    internal sealed override int Length => ((Array)(object)Items!).Length;
    internal sealed override int Rank => ((Array)(object)Items!).Rank;
    internal override long ByteLength => Blocks.BytesOf<T>(Length);
    internal sealed override TypeCode ElementCode => Type.GetTypeCode(typeof(T));
    internal override bool HoldsValues => typeof(T).IsValueType;
    internal override bool HasReferences => RuntimeHelpers.IsReferenceOrContainsReferences<T>();
    internal override object? DefaultElement => default(T);

    // The length comes first, padded, and then the length and the lower bound of each dimension.
    internal override ref byte RawData => ref Unsafe.SizeOf<T>() == Primitive.ClrSizeOf<T>()
        ? ref Unsafe.Subtract(ref At(0), sizeof(long) + (Rank == 1 ? 0 : Rank * 2 * sizeof(int)))
        : ref Objects.Refuse();

    internal override int GetLength(int axis) => ((Array)(object)Items!).GetLength(axis);
    internal sealed override ref byte At(int index) => ref Unsafe.As<T, byte>(ref Element(index));
    internal override bool Accepts(object? value) => value is T;
    internal override void Clear(int index, int length) => Blocks.Set(ref Element(index), length, default!);

    internal override object? Get(int index)
    {
        RequireOwnType();
        return Element(index);
    }

    internal sealed override bool TrySet(int index, object? value)
    {
        RequireOwnType();
        if (value is T element) Element(index) = element;
        else if (value is null && default(T) is null) Element(index) = default!;
        else return false;
        return true;
    }

    internal override void Set(int index, object? value)
    {
        if (TrySet(index, value)) return;
        if (value is null) Element(index) = default!;
        else if (typeof(T).IsPrimitive) Widening.Store(value, ElementCode, ref At(index));
        else throw new InvalidCastException();
    }

    internal override bool TryCopyAlike(ArrayBox source, int sourceIndex, int index, int length)
    {
        if (source is ArrayBox<TArray, T> alike)
            Blocks.Move(ref Element(index), ref alike.Element(sourceIndex), length);
        else RequireOwnType();
        return source is ArrayBox<TArray, T>;
    }

    public override object Clone()
    {
        RequireOwnType();
        TArray copy = Primitive.NewArrayLike(Items);
        Blocks.Move(ref ElementOf(copy, 0), ref Element(0), Length);
        return copy!;
    }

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

    ref T Element(int index) => ref ElementOf(Items, index);

    static ref T ElementOf(TArray array, int index) =>
        ref Unsafe.Add(ref Unsafe.As<byte, T>(ref MemoryMarshal.GetArrayDataReference((Array)(object)array!)), index);
}

sealed class VectorBox<T> : ArrayBox<T[], T>, IList<T>, IReadOnlyList<T>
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
    IEnumerator<T> IEnumerable<T>.GetEnumerator() => new Enumerator(Items);
    public void Add(T item) => throw FixedSize();
    public void Clear() => throw FixedSize();
    public void Insert(int index, T item) => throw FixedSize();
    public bool Remove(T item) => throw FixedSize();
    public void RemoveAt(int index) => throw FixedSize();

    public override object Clone() => Arrays.Clone(Items);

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

    public new abstract IEnumerator<T> GetEnumerator();
    public void Add(T item) => throw FixedSize();
    public void Clear() => throw FixedSize();
    public void Insert(int index, T item) => throw FixedSize();
    public bool Remove(T item) => throw FixedSize();
    public void RemoveAt(int index) => throw FixedSize();
}
