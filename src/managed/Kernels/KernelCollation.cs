using System;
using System.Globalization;
using System.Linq;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The order that this process's ICU gives to ASCII.</summary>
internal static class KernelCollation
{
    const int AsciiCount = 128;

    /// <summary>From 1, and alike for both cases of a letter. The control characters that ICU skips have 0.</summary>
    internal static readonly byte[] Ranks = Rank(CultureInfo.InvariantCulture.CompareInfo);

    /// <summary>False for a culture with its own order, or with pairs that are one letter, as Czech "ch".</summary>
    internal static bool HoldsFor(CompareInfo culture)
    {
        if (culture.Name.Length == 0) return true;
        if (!Rank(culture).AsSpan().SequenceEqual(Ranks) || culture.Compare("a", "A") > 0) return false;
        string[] letters = [.. Enumerable.Range('a', 26).Select(letter => $"{(char)letter}")];
        string[] words = [.. letters.SelectMany(first => letters.Select(second => first + second).Prepend(first))];
        return words.Zip(words[1..]).All(pair => culture.Compare(pair.First, pair.Second) < 0);
    }

    static byte[] Rank(CompareInfo culture)
    {
        string[] characters = [.. Enumerable.Range(0, AsciiCount).Select(code => $"{(char)code}"), ""];
        StringComparer comparer = culture.GetStringComparer(CompareOptions.IgnoreCase);
        Array.Sort(characters, comparer);
        var ranks = new byte[AsciiCount];
        byte rank = 0;
        for (int i = 0; i < characters.Length; i++)
        {
            if (i > 0 && comparer.Compare(characters[i - 1], characters[i]) != 0) rank++;
            if (characters[i] is [char character]) ranks[character] = rank;
        }
        return ranks;
    }
}
