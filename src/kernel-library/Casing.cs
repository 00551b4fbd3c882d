// Casing and comparisons that ignore case follow the host's tables, where .NET would ask ICU or use its own.
using System;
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
    static char MapAt(ushort[] table, ReadOnlySpan<char> text, int index)
    {
        char unit = text[index];
        bool endsPair = index > 0 && char.IsSurrogatePair(text[index - 1], unit);
        int code = endsPair ? char.ConvertToUtf32(text[index - 1], unit) : unit;
        return (char)(unit ^ code ^ KernelCasing.Map(table, code));
    }
}

[Replaces("System.Globalization.OrdinalCasing")]
static class OrdinalCasing
{
    public static char ToUpper(char value) => (char)KernelCasing.Map(KernelCasing.Ordinal.Table, value);

    /// <summary>For .NET's ordinal comparisons, whose two modes order some strings differently.</summary>
    internal static bool IsInvariantMode() => KernelCasing.Ordinal.IsInvariantMode;
}
