using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Equal integers cannot be told apart, so any sort gives .NET's result. This one does not recurse, which would cost a
/// GPU thread a stack, and leaves more to insertion, in which the threads of a warp stay together.
/// </summary>
[Replaces("System.Collections.Generic.GenericArraySortHelper`1")]
static class IntegerSorts
{
    const int MostInserted = 32;

    public static void IntroSort(Span<int> keys, int depth) => Sort(keys, depth);
    public static void IntroSort(Span<uint> keys, int depth) => Sort(keys, depth);
    public static void IntroSort(Span<long> keys, int depth) => Sort(keys, depth);
    public static void IntroSort(Span<ulong> keys, int depth) => Sort(keys, depth);

    static void Sort<T>(Span<T> keys, int depth) where T : IBinaryInteger<T>
    {
        if (keys.Length > MostInserted) SortRoughly(keys, depth);
        Insert(keys, 1);
    }

    static void Insert<T>(Span<T> keys, int gap) where T : IBinaryInteger<T>
    {
        ref T first = ref MemoryMarshal.GetReference(keys);
        for (int i = gap; i < keys.Length; i++)
        {
            T key = Unsafe.Add(ref first, i);
            int place = i;
            for (; place >= gap && Unsafe.Add(ref first, place - gap) > key; place -= gap)
                Unsafe.Add(ref first, place) = Unsafe.Add(ref first, place - gap);
            Unsafe.Add(ref first, place) = key;
        }
    }

    /// <summary>Quicksort, down to short runs. The longer part waits, so few ever do.</summary>
    static void SortRoughly<T>(Span<T> keys, int depth) where T : IBinaryInteger<T>
    {
        Span<(int Start, int End, int Depth)> waiting = stackalloc (int, int, int)[32];
        waiting[0] = (0, keys.Length, depth);
        for (int count = 1; count > 0;)
        {
            (int start, int end, depth) = waiting[--count];
            for (; end - start > MostInserted / 2 && depth > 0; depth--)
            {
                int middle = start + Partition(keys[start..end]);
                bool isFirstShorter = middle - start < end - middle;
                waiting[count++] = isFirstShorter ? (middle, end, depth - 1) : (start, middle, depth - 1);
                (start, end) = isFirstShorter ? (start, middle) : (middle, end);
            }
            // Only bad pivots leave a long run, which gets Shell's sort.
            for (int gap = (end - start) / 3; gap > MostInserted / 4; gap = gap / 9 * 4 + 1)
                Insert(keys[start..end], gap);
        }
    }

    /// <summary>Hoare's scheme around a median of three. Neither part is empty.</summary>
    static int Partition<T>(Span<T> keys) where T : IBinaryInteger<T>
    {
        T low = T.Min(keys[0], keys[^1]), high = T.Max(keys[0], keys[^1]);
        T pivot = T.Max(low, T.Min(high, keys[keys.Length / 2]));
        for (int left = 0, right = keys.Length - 1; ; left++, right--)
        {
            while (keys[left] < pivot) left++;
            while (keys[right] > pivot) right--;
            if (left >= right) return left;
            (keys[left], keys[right]) = (keys[right], keys[left]);
        }
    }
}
