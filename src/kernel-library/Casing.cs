// Casing and comparisons that ignore case follow the host's tables, where .NET would ask ICU or use its own.
using System;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Globalization.InvariantModeCasing"), Replaces("System.Text.Rune")]
static class Casing
{
    public static char ToUpper(char value) => (char)KernelCasing.Map(KernelCasing.Upper.Table, value);
    public static char ToLower(char value) => (char)KernelCasing.Map(KernelCasing.Lower.Table, value);
    public static string ToUpper(string text) => Map(KernelCasing.Upper.Table, text);
    public static string ToLower(string text) => Map(KernelCasing.Lower.Table, text);
    public static Rune ToUpperInvariant(Rune value) => new(KernelCasing.Map(KernelCasing.Upper.Table, value.Value));
    public static Rune ToLowerInvariant(Rune value) => new(KernelCasing.Map(KernelCasing.Lower.Table, value.Value));

    public static void ToUpper(ReadOnlySpan<char> source, Span<char> target) =>
        Map(KernelCasing.Upper.Table, source, target);
    public static void ToLower(ReadOnlySpan<char> source, Span<char> target) =>
        Map(KernelCasing.Lower.Table, source, target);

    // A string that is already in that case comes back itself.
    static string Map(ushort[] table, string text)
    {
        int same = 0;
        while (same < text.Length && MapAt(table, text, same) == text[same]) same++;
        if (same == text.Length) return text;
        string mapped = Primitive.AllocateString(text.Length);
        Map(table, text, MemoryMarshal.CreateSpan(ref Unsafe.AsRef(in mapped.GetPinnableReference()), text.Length));
        return mapped;
    }

    static void Map(ushort[] table, ReadOnlySpan<char> source, Span<char> target)
    {
        for (int i = 0; i < source.Length; i++) target[i] = MapAt(table, source, i);
    }

    // Both cases of a letter beyond the first plane have the same high surrogate.
    internal static char MapAt(ushort[] table, ReadOnlySpan<char> text, int index)
    {
        char unit = text[index];
        bool endsPair = index > 0 && char.IsSurrogatePair(text[index - 1], unit);
        int code = endsPair ? char.ConvertToUtf32(text[index - 1], unit) : unit;
        return (char)(unit ^ code ^ KernelCasing.Map(table, code));
    }
}

[Replaces("System.String")]
static class InvariantStrings
{
    public static string ToUpperInvariant(string text) => Casing.ToUpper(text);
    public static string ToLowerInvariant(string text) => Casing.ToLower(text);
}

[Replaces("System.Globalization.TextInfo")]
static unsafe class CultureCasing
{
    [Private("_cultureName")] static extern ref string NameOf(TextInfo culture);
    [Private("get_IsAsciiCasingSameAsInvariant")] static extern bool HasUsualAscii(TextInfo culture);

    // Cultures differ from the invariant one only in the long s and the four forms of i, and Turkish from the others.
    public static void ChangeCaseCore(TextInfo culture, char* source, int length, char* target, int room, bool toUpper)
    {
        ushort[] table = toUpper ? KernelCasing.Upper.Table : KernelCasing.Lower.Table;
        bool isInvariant = NameOf(culture).Length == 0, isTurkish = !isInvariant && !HasUsualAscii(culture);
        for (int i = 0; i < length; i++)
        {
            target[i] = (source[i], toUpper) switch
            {
                ('i', true) when isTurkish => '\u0130',
                ('I', false) when isTurkish => '\u0131',
                ('\u0130', false) when !isInvariant => 'i',
                ('\u0131', true) when !isInvariant => 'I',
                ('\u017F', true) when !isInvariant => 'S',
                _ => Casing.MapAt(table, new ReadOnlySpan<char>(source, length), i),
            };
        }
    }
}

[Replaces("System.Globalization.OrdinalCasing")]
static class OrdinalCasing
{
    public static char ToUpper(char value) => (char)KernelCasing.Map(KernelCasing.Ordinal.Table, value);
}
