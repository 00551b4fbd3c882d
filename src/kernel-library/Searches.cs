// The host picks the class of a SearchValues by its processor, and most of those search with that processor's vector
// instructions. Each can also test one value without them, which is all that a kernel asks of it.
using System;
using System.Buffers;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Buffers.SearchValues`1")]
static class Searches<T> where T : IEquatable<T>?
{
    public static int IndexOfAny(SearchValues<T> values, ReadOnlySpan<T> span) => First(values, span, true);
    public static int IndexOfAnyExcept(SearchValues<T> values, ReadOnlySpan<T> span) => First(values, span, false);
    public static int LastIndexOfAny(SearchValues<T> values, ReadOnlySpan<T> span) => Last(values, span, true);
    public static int LastIndexOfAnyExcept(SearchValues<T> values, ReadOnlySpan<T> span) => Last(values, span, false);
    public static bool ContainsAny(SearchValues<T> values, ReadOnlySpan<T> span) => First(values, span, true) >= 0;
    public static bool ContainsAnyExcept(SearchValues<T> values, ReadOnlySpan<T> span) =>
        First(values, span, false) >= 0;

    /// <summary>Only the set knows whether it ignores case, so it has the last word on each likely match.</summary>
    public static int IndexOfAnyMultiString(SearchValues<T> values, ReadOnlySpan<char> span)
    {
        var set = Unsafe.As<SearchValues<string>>(values);
        string[] words = Primitive.SearchedValues(set);
        for (int start = 0; start <= span.Length; start++)
        {
            foreach (string word in words)
            {
                if (word.Length > span.Length - start) continue;
                ReadOnlySpan<char> part = span.Slice(start, word.Length);
                if (part.Equals(word, StringComparison.OrdinalIgnoreCase) && set.Contains(part.ToString()))
                    return start;
            }
        }
        return -1;
    }

    static int First(SearchValues<T> values, ReadOnlySpan<T> span, bool isMember)
    {
        for (int i = 0; i < span.Length; i++)
        {
            if (values.Contains(span[i]) == isMember) return i;
        }
        return -1;
    }

    static int Last(SearchValues<T> values, ReadOnlySpan<T> span, bool isMember)
    {
        int i = span.Length - 1;
        while (i >= 0 && values.Contains(span[i]) != isMember) i--;
        return i;
    }
}

/// <summary>A filter of 256 bits ahead of an exact test.</summary>
[Replaces("System.Buffers.ProbabilisticMap")]
static class CharacterFilters
{
    // A host with vector instructions orders the bits in one way, and other hosts and kernels in another.
    public static bool IsCharBitSet(ref uint map, byte value) =>
        (Unsafe.Add(ref Unsafe.As<uint, byte>(ref map), value & 31) >> (value >> 5) & 1) != 0
            || (Unsafe.Add(ref map, value & 7) >> (value >> 3) & 1) != 0;
}
