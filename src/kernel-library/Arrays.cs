using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Array")]
static class Arrays
{
    public static void Clear<T>(T[] array) => Clear(array, 0, array.Length);
    public static void Copy<T>(T[] source, T[] target, int length) => Copy(source, 0, target, 0, length);
    public static void CopyTo<T>(T[] source, T[] target, int index) => Copy(source, 0, target, index, source.Length);
    public static object Clone<T>(T[] array) => CopyOf(array, 0, array.Length);

    public static void Clear<T>(T[,] array)
    {
        for (int row = 0; row < array.GetLength(0); row++)
            for (int column = 0; column < array.GetLength(1); column++) array[row, column] = default!;
    }

    public static void Clear<T>(T[] array, int index, int length)
    {
        if (index < 0 || length < 0 || length > array.Length - index) throw new IndexOutOfRangeException();
        Blocks.Set(ref At(array, index), length, default!);
    }

    public static void Copy<T>(T[] source, int sourceIndex, T[] target, int targetIndex, int length)
    {
        if (source is null || target is null) throw new ArgumentNullException();
        RequireRange(source.Length, sourceIndex, target.Length, targetIndex, length);
        if (!Primitive.CanCopy(source, target)) throw new ArrayTypeMismatchException();
        if (Primitive.IsFinal<T>() || source == target || target.GetType() == typeof(T[]))
        {
            Blocks.Move(ref At(target, targetIndex), ref At(source, sourceIndex), length);
            return;
        }
        // An array of a derived class takes only its own kind.
        for (int i = 0; i < length; i++)
        {
            T item = At(source, sourceIndex + i);
            At(target, targetIndex + i) = Primitive.CanHold(target, item) ? item
                : throw new InvalidCastException("An element cannot be cast to the type of the target array.");
        }
    }

    internal static void RequireRange(long sourceLength, int sourceIndex, long targetLength, int targetIndex,
        int length)
    {
        if (sourceIndex < 0 || targetIndex < 0 || length < 0) throw new ArgumentOutOfRangeException();
        if (length > sourceLength - sourceIndex || length > targetLength - targetIndex)
            throw new ArgumentException("An array is too short for the copy.");
    }

    /// <summary>A copy has the type of the array, which need not be that of its variable.</summary>
    internal static T[] CopyOf<T>(T[] array, int start, int length)
    {
        T[] copy = new ReadOnlySpan<T>(array, start, length).ToArray();
        return array.GetType() == typeof(T[]) ? copy : WithType(copy, Primitive.TypeIdOfArray(array));
    }

    [Native("with_type")] static extern T[] WithType<T>(T[] array, int typeId);

    static ref T At<T>(T[] array, int index) => ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(array), index);
}

[Replaces("System.Runtime.CompilerServices.RuntimeHelpers")]
static class Ranges
{
    public static T[] GetSubArray<T>(T[] array, Range range)
    {
        if (array is null) throw new ArgumentNullException();
        var (start, length) = range.GetOffsetAndLength(array.Length);
        // .NET 8 gives a slice the type of its variable.
        return Primitive.FrameworkVersion() >= 9
            ? Arrays.CopyOf(array, start, length)
            : new ReadOnlySpan<T>(array, start, length).ToArray();
    }
}

[Replaces("System.GC")]
static class Collector
{
    public static T[] AllocateUninitializedArray<T>(int length, bool pinned) => AllocateArray<T>(length, pinned);

    /// <summary>Its address may be kept as a number, which no analysis follows.</summary>
    [Native("pin_for_good")] internal static extern void PinForGood(ref byte first);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T[] AllocateArray<T>(int length, bool pinned)
    {
        var array = new T[length];
        if (pinned) PinForGood(ref Unsafe.As<T, byte>(ref MemoryMarshal.GetArrayDataReference(array)));
        return array;
    }

    public static void KeepAlive(object? value) { }
}
