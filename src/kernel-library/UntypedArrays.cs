// The members of System.Array for an array whose type is not known where it is used. Its box knows it.
using System;
using System.Collections;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Array"), Replaces("System.Buffer"), Replaces("System.Runtime.InteropServices.MemoryMarshal")]
static class UntypedArrays
{
    // ECMA-335 II.23.1.16
    const byte ValueTypeElement = 0x11;

    public static int get_Length(Array array) => Of(array).Length;
    public static long get_LongLength(Array array) => Of(array).Length;
    public static nuint get_NativeLength(Array array) => (nuint)Of(array).Length;
    public static int get_Rank(Array array) => Of(array).Rank;
    public static int GetLength(Array array, int axis) => Of(array).GetLength(axis);
    public static int GetUpperBound(Array array, int axis) => GetLength(array, axis) - 1;
    public static int GetLowerBound(Array array, int axis) => GetLength(array, axis) * 0;

    public static object? GetValue(Array array, int i) => Of(array).Get(Flatten(array, [i]));
    public static object? GetValue(Array array, int i, int j) => Of(array).Get(Flatten(array, [i, j]));
    public static object? GetValue(Array array, int i, int j, int k) => Of(array).Get(Flatten(array, [i, j, k]));
    public static object? GetValue(Array array, int[] indices) => Of(array).Get(Flatten(array, Given(indices)));

    public static void SetValue(Array array, object? value, int i) => Of(array).Set(Flatten(array, [i]), value);
    public static void SetValue(Array array, object? value, int i, int j) =>
        Of(array).Set(Flatten(array, [i, j]), value);
    public static void SetValue(Array array, object? value, int i, int j, int k) =>
        Of(array).Set(Flatten(array, [i, j, k]), value);
    public static void SetValue(Array array, object? value, int[] indices) =>
        Of(array).Set(Flatten(array, Given(indices)), value);

    public static IEnumerator GetEnumerator(Array array) => Of(array).GetEnumerator();
    public static object Clone(Array array) => Of(array).Clone();
    public static void Clear(Array array) => Clear(array, 0, Given(array).Length);
    public static void Copy(Array source, Array target, int length) => Copy(source, 0, target, 0, length);

    public static void Clear(Array array, int index, int length)
    {
        if (index < 0 || length < 0 || length > Given(array).Length - index) throw new IndexOutOfRangeException();
        Of(array).Clear(index, length);
    }

    public static void Copy(Array source, int sourceIndex, Array target, int targetIndex, int length)
    {
        ArrayBox from = Of(Given(source)), to = Of(Given(target));
        if (from.Rank != to.Rank) throw new RankException();
        Arrays.RequireRange(from.Length, sourceIndex, to.Length, targetIndex, length);
        if (to.TryCopyAlike(from, sourceIndex, targetIndex, length)) return;
        if (Widening.IsPrimitive(from.ElementCode) && Widening.IsPrimitive(to.ElementCode))
        {
            Widening.Copy(from.ElementCode, ref from.At(sourceIndex), to.ElementCode, ref to.At(targetIndex), length);
            return;
        }
        if (!MayShareElements(from, to)) throw new ArrayTypeMismatchException();
        for (int i = 0; i < length; i++)
        {
            if (!to.TrySet(targetIndex + i, from.Get(sourceIndex + i))) throw new InvalidCastException();
        }
    }

    public static void ConstrainedCopy(Array source, int sourceIndex, Array target, int targetIndex, int length)
    {
        if (Given(source).GetType() != Given(target).GetType())
            throw new NotSupportedException("A kernel makes a constrained copy only between arrays of one type.");
        Copy(source, sourceIndex, target, targetIndex, length);
    }

    // .NET's searching, sorting and reversing then go by GetValue and SetValue.
    public static byte GetCorElementTypeOfElementType(Array array) => ValueTypeElement;

    public static ref byte GetArrayDataReference(Array array) => ref Of(array).At(0);

    public static int ByteLength(Array array) => checked((int)Of(Given(array)).ByteLength);

    public static void BlockCopy(Array source, int sourceOffset, Array target, int targetOffset, int count)
    {
        ArrayBox from = Of(Given(source)), to = Of(Given(target));
        Blocks.CopyBytes(ref from.At(0), from.ByteLength, sourceOffset,
            ref to.At(0), to.ByteLength, targetOffset, count);
    }

    /// <summary>The transcoder calls this for CreateInstance.</summary>
    internal static void RequireLength(int length) => ArgumentOutOfRangeException.ThrowIfNegative(length);

    internal static ArrayBox Of(Array array) => Unsafe.As<ArrayBox>(array);

    static T Given<T>(T? argument) where T : class => argument ?? throw new ArgumentNullException();

    static int Flatten(Array array, ReadOnlySpan<int> indices)
    {
        if (indices.Length != array.Rank) throw new ArgumentException("The array has another rank.");
        int flat = 0;
        for (int axis = 0; axis < indices.Length; axis++)
        {
            int length = array.GetLength(axis);
            if ((uint)indices[axis] >= (uint)length) throw new IndexOutOfRangeException();
            flat = flat * length + indices[axis];
        }
        return flat;
    }

    static bool MayShareElements(ArrayBox from, ArrayBox to)
    {
        if (from.HoldsValues && to.HoldsValues) return false;
        if (from.HoldsValues || to.HoldsValues)
            return from.HoldsValues ? to.Accepts(from.DefaultElement) : from.Accepts(to.DefaultElement);
        if (from is ArrayBox<object[]> || to is ArrayBox<object[]>) return true;
        if (from.Rank > 1 || from is IArrayOfBoxed || to is IArrayOfBoxed)
            throw new NotSupportedException("A kernel cannot copy between arrays of these two types.");
        return Primitive.CanCopy(Boxes.Peek<object[]>(from), Boxes.Peek<object[]>(to));
    }
}
