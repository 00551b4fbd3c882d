using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.KernelLibrary;

/// <summary>The replacements in this class hold only where the one type argument is a primitive number.</summary>
[AttributeUsage(AttributeTargets.Class)]
sealed class ForNumbersAttribute : Attribute;

/// <summary>
/// Numbers in their default order. Equal ones cannot be told apart, so any algorithm gives .NET's result. This one does
/// not recurse, and sorts short runs in registers.
/// </summary>
[Replaces("System.Array"), Replaces("System.MemoryExtensions"), ForNumbers]
static class Sorting
{
    const int ShortRun = 32;

    public static void Sort<T>(T[] array) where T : INumber<T> =>
        Sort((array ?? throw new ArgumentNullException(nameof(array))).AsSpan());

    public static void Sort<T>(T[] array, int index, int length) where T : INumber<T>
    {
        ArgumentNullException.ThrowIfNull(array);
        if (index < 0) throw new ArgumentOutOfRangeException(nameof(index), "Non-negative number required.");
        if (length < 0) throw new ArgumentOutOfRangeException(nameof(length), "Non-negative number required.");
        if (array.Length - index < length) throw new ArgumentException("The range ends past the end of the array.");
        Sort(array.AsSpan(index, length));
    }

    public static void Sort<T>(Span<T> span) where T : INumber<T>
    {
        ref T keys = ref MemoryMarshal.GetReference(span);
        if ((typeof(T) == typeof(float) || typeof(T) == typeof(double)) && HasNaNOrNegativeZero(ref keys, span.Length))
            span.Sort((IComparer<T>?)null); // where those end up depends on the algorithm
        else if (span.Length > ShortRun)
            Quicksort(ref keys, span.Length);
        else
            SortShort(ref keys, span.Length);
    }

    static bool HasNaNOrNegativeZero<T>(ref T keys, int count) where T : INumber<T>
    {
        bool has = false;
        for (int i = 0; i < count; i++)
        {
            T key = Unsafe.Add(ref keys, i);
            has |= T.IsNaN(key) | (T.IsZero(key) & T.IsNegative(key));
        }
        return has;
    }

    // The longer part of each split waits, so fewer than 32 wait at once.
    static void Quicksort<T>(ref T keys, int count) where T : INumber<T>
    {
        Span<(int Start, int Count, int Splits)> waiting = stackalloc (int, int, int)[32];
        for (int start = 0, splits = 2 * BitOperations.Log2((uint)count), depth = 0; ;)
        {
            ref T first = ref Unsafe.Add(ref keys, start);
            if (count > ShortRun && splits-- > 0)
            {
                int left = Partition(ref first, count), right = count - left;
                waiting[depth++] = left < right ? (start + left, right, splits) : (start, left, splits);
                (start, count) = left < right ? (start, left) : (start + left, right);
                continue;
            }
            if (count > ShortRun) Heapsort(ref first, count);
            else SortShort(ref first, count);
            if (depth == 0) return;
            (start, count, splits) = waiting[--depth];
        }
    }

    // Hoare's, around the median of three. Gives the length of the left part; neither part is empty.
    static int Partition<T>(ref T keys, int count) where T : INumber<T>
    {
        T first = keys, middle = Unsafe.Add(ref keys, count / 2), last = Unsafe.Add(ref keys, count - 1);
        T pivot = first < middle == middle < last ? middle : first < middle == first < last ? last : first;
        for (int low = 0, high = count - 1; ; low++, high--)
        {
            while (low < count - 1 && Unsafe.Add(ref keys, low) < pivot) low++;
            while (high > 0 && pivot < Unsafe.Add(ref keys, high)) high--;
            if (low >= high) return low;
            ref T left = ref Unsafe.Add(ref keys, low), right = ref Unsafe.Add(ref keys, high);
            (left, right) = (right, left);
        }
    }

    static void Heapsort<T>(ref T keys, int count) where T : INumber<T>
    {
        for (int root = count / 2; count > 1;)
        {
            T key = Unsafe.Add(ref keys, root > 0 ? root - 1 : --count);
            if (root > 0) root--;
            else Unsafe.Add(ref keys, count) = keys;
            int place = root;
            while (place < count / 2)
            {
                int child = 2 * place + 1;
                if (child + 1 < count && Unsafe.Add(ref keys, child) < Unsafe.Add(ref keys, child + 1)) child++;
                if (Unsafe.Add(ref keys, child) <= key) break;
                Unsafe.Add(ref keys, place) = Unsafe.Add(ref keys, child);
                place = child;
            }
            Unsafe.Add(ref keys, place) = key;
        }
    }

    static void SortShort<T>(ref T keys, int count) where T : INumber<T>
    {
        if (count <= 8) SortIn<T, Run8<T>>(ref keys, count);
        else if (count <= 16 && !Primitive.IsGpu()) SortIn<T, Run16<T>>(ref keys, count); // a warp would run both
        else SortIn<T, Run32<T>>(ref keys, count);
    }

    static void SortIn<T, TRun>(ref T keys, int count) where T : INumber<T> where TRun : struct
    {
        int length = Unsafe.SizeOf<TRun>() / Unsafe.SizeOf<T>();
        TRun run = default;
        ref T copy = ref Unsafe.As<TRun, T>(ref run);
        T greatest = T.CreateSaturating(float.PositiveInfinity);
        for (int i = 0; i < length; i++) Unsafe.Add(ref copy, i) = i < count ? Unsafe.Add(ref keys, i) : greatest;
        run = Sorted(run);
        for (int i = 0; i < length; i++)
            if (i < count) Unsafe.Add(ref keys, i) = Unsafe.Add(ref copy, i);
    }

    [Native("sorted")] static extern TRun Sorted<TRun>(TRun run);

    [InlineArray(8)] struct Run8<T> { T first; }
    [InlineArray(16)] struct Run16<T> { T first; }
    [InlineArray(32)] struct Run32<T> { T first; }
}

// The overloads that take a comparer come here if it is the default one.
[Replaces("System.Collections.Generic.GenericArraySortHelper`1")]
static class IntegerSorting
{
    public static void IntroSort(Span<int> keys, int depth) => Sorting.Sort(keys);
    public static void IntroSort(Span<uint> keys, int depth) => Sorting.Sort(keys);
    public static void IntroSort(Span<long> keys, int depth) => Sorting.Sort(keys);
    public static void IntroSort(Span<ulong> keys, int depth) => Sorting.Sort(keys);
}

[Replaces("System.Collections.Generic.List`1"), ForNumbers]
static class ListSorting<T> where T : INumber<T>
{
    public static void Sort(List<T> list)
    {
        Sorting.Sort(CollectionsMarshal.AsSpan(list));
        list.Reverse(0, 0); // ends its enumerators
    }
}
