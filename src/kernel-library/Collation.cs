// Comparing and searching by a culture's rules is ICU's work. For ASCII in a culture without rules of its own for it,
// those come down to one table. Anything else throws.
using System;
using System.Globalization;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Globalization.CompareInfo")]
static unsafe class Collation
{
    // In what a kernel gets, the host has put here whether the table holds: see TextObjects in the managed library.
    [Private("_isAsciiEqualityOrdinal")] static extern ref bool FollowsTable(CompareInfo culture);

    public static int CompareStringCore(CompareInfo culture, ReadOnlySpan<char> first, ReadOnlySpan<char> second,
        CompareOptions options)
    {
        bool ignoresCase = Require(culture, first, second, options);
        // Letters count first, and then the first difference in case, where a small letter comes before its capital.
        int byCase = 0;
        for (int i = 0; i < first.Length && i < second.Length; i++)
        {
            int difference = Rank(first[i]) - Rank(second[i]);
            if (difference != 0) return Math.Sign(difference);
            if (byCase == 0 && !ignoresCase) byCase = Math.Sign(second[i] - first[i]);
        }
        return first.Length == second.Length ? byCase : Math.Sign(first.Length - second.Length);
    }

    public static bool StartsWithCore(CompareInfo culture, ReadOnlySpan<char> text, ReadOnlySpan<char> part,
        CompareOptions options, int* length) => Find(culture, text, part, options, length, 0, 0) >= 0;

    public static bool EndsWithCore(CompareInfo culture, ReadOnlySpan<char> text, ReadOnlySpan<char> part,
        CompareOptions options, int* length) =>
        Find(culture, text, part, options, length, text.Length - part.Length, text.Length - part.Length) >= 0;

    public static int IndexOfCore(CompareInfo culture, ReadOnlySpan<char> text, ReadOnlySpan<char> part,
        CompareOptions options, int* length, bool fromBeginning) => fromBeginning
        ? Find(culture, text, part, options, length, 0, text.Length - part.Length)
        : Find(culture, text, part, options, length, text.Length - part.Length, 0);

    /// <summary>
    /// .NET's parser of dates asks only whether two texts of one length are equal but for case, which letters tell by
    /// themselves.
    /// </summary>
    internal static int CompareInDate(CompareInfo culture, ReadOnlySpan<char> first, ReadOnlySpan<char> second,
        CompareOptions options)
    {
        for (int i = 0; i < first.Length && i < second.Length; i++)
        {
            if (first[i] == second[i]) continue;
            if (!IsPlain(first[i]) || !IsPlain(second[i])) throw NeedsIcu();
            if (Casing.ToUpper(first[i]) != Casing.ToUpper(second[i])) return 1;
            if (!FollowsTable(culture) && first[i] is 'i' or 'I') throw NeedsIcu();
        }
        return first.Length - second.Length;
    }

    // Outside these ranges, letters are often other forms of ASCII ones.
    static bool IsPlain(char character) => Rank(character) > 0 || (char.IsLetter(character) && character
        is (>= '\u00C0' and < '\u017F') or (>= '\u0370' and < '\u1D00') or (>= '\u3400' and < '\uD800'));

    static int Find(CompareInfo culture, ReadOnlySpan<char> text, ReadOnlySpan<char> part, CompareOptions options,
        int* length, int first, int last)
    {
        // Only the characters under a match and beside it count, so the rest of the text may be anything.
        bool ignoresCase = Require(culture, part.Length > text.Length ? text : default, part, options);
        for (int step = 0; part.Length <= text.Length && step <= Math.Abs(last - first); step++)
        {
            int start = first < last ? first + step : first - step, same = 0;
            Require(culture, text[Math.Max(start - 1, 0)..Math.Min(start + part.Length + 1, text.Length)], [], options);
            while (same < part.Length && (ignoresCase
                ? Rank(text[start + same]) == Rank(part[same])
                : text[start + same] == part[same])) same++;
            if (same < part.Length) continue;
            if (SplitsLineEnd(text, start) || SplitsLineEnd(text, start + same)) throw NeedsIcu();
            if (length is not null) *length = same;
            return start;
        }
        return -1;
    }

    static bool SplitsLineEnd(ReadOnlySpan<char> text, int at) =>
        at > 0 && at < text.Length && text[at - 1] == '\r' && text[at] == '\n';

    /// <summary>0 for a character that the table lacks.</summary>
    static int Rank(char character) => character < KernelCollation.Ranks.Length ? KernelCollation.Ranks[character] : 0;

    /// <summary>Returns whether case is ignored.</summary>
    static bool Require(CompareInfo culture, ReadOnlySpan<char> first, ReadOnlySpan<char> second,
        CompareOptions options)
    {
        const CompareOptions WithoutEffect = CompareOptions.IgnoreWidth | CompareOptions.IgnoreKanaType;
        bool isKnown = FollowsTable(culture) && (options & ~(CompareOptions.IgnoreCase | WithoutEffect)) == 0;
        foreach (char character in first) isKnown &= Rank(character) > 0;
        foreach (char character in second) isKnown &= Rank(character) > 0;
        return isKnown ? (options & CompareOptions.IgnoreCase) != 0 : throw NeedsIcu();
    }

    static NotSupportedException NeedsIcu() => new("By a culture's rules, a kernel compares and searches only ASCII " +
        "text without control characters, and only if the culture orders it as the invariant one does. " +
        "Use StringComparison.Ordinal.");
}
