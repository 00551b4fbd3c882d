// Interpolated strings that are only printed or thrown. .NET's handlers hold the text, in place of their own state.
using System;
using System.Runtime.CompilerServices;
using System.Text;
using Appender = System.Text.StringBuilder.AppendInterpolatedStringHandler;
using Handler = System.Runtime.CompilerServices.DefaultInterpolatedStringHandler;

namespace Hybridizer.KernelLibrary;

[Deferred, Replaces("System.Runtime.CompilerServices.DefaultInterpolatedStringHandler")]
static class Interpolation
{
    // Its one object is the Text, which also has the culture. Only wrappers take its address, so it needs no memory.
    [Private("_provider")] static extern ref IFormatProvider? State(ref Handler handler);

    public static void Constructor(ref Handler handler, int literalLength, int formattedCount) =>
        State(ref handler) = null;

    public static void Constructor(ref Handler handler, int literalLength, int formattedCount,
        IFormatProvider? culture) => State(ref handler) = Unsafe.As<IFormatProvider>(Text.Append(null, null, culture));

    public static void Constructor(ref Handler handler, int literalLength, int formattedCount, IFormatProvider? culture,
        Span<char> buffer) => Constructor(ref handler, literalLength, formattedCount, culture);

    public static void AppendLiteral(ref Handler handler, string? value) =>
        State(ref handler) = Add(State(ref handler), value);
    public static void AppendFormatted(ref Handler handler, string? value) => AppendLiteral(ref handler, value);
    public static void AppendFormatted(ref Handler handler, string? value, int alignment, string? format) =>
        AppendLiteral(ref handler, Text.Align(value, alignment));
    public static void AppendFormatted(ref Handler handler, object? value, int alignment, string? format) =>
        AppendFormatted<object?>(ref handler, value, alignment, format);
    public static void AppendFormatted(ref Handler handler, ReadOnlySpan<char> value) =>
        AppendLiteral(ref handler, Text.FromCharacters(value));
    public static void AppendFormatted<T>(ref Handler handler, T value) =>
        AppendFormatted(ref handler, value, (string?)null);
    public static void AppendFormatted<T>(ref Handler handler, T value, string? format) =>
        AppendLiteral(ref handler, Item(State(ref handler), value, format));
    public static void AppendFormatted<T>(ref Handler handler, T value, int alignment) =>
        AppendFormatted(ref handler, value, alignment, null);
    public static void AppendFormatted<T>(ref Handler handler, T value, int alignment, string? format) =>
        AppendLiteral(ref handler, Text.Align(Item(State(ref handler), value, format), alignment));

    public static string ToStringAndClear(ref Handler handler)
    {
        string? text = Unsafe.As<string?>(State(ref handler));
        State(ref handler) = null;
        return text ?? "";
    }

    static IFormatProvider Add(object? state, string? value) =>
        Unsafe.As<IFormatProvider>(Text.Append(Unsafe.As<Text?>(state), value, Unsafe.As<Text?>(state)?.Culture));

    static string? Item<T>(object? state, T value, string? format) =>
        Holes.FromItem(value, format, Unsafe.As<Text?>(state)?.Culture);
}

[Deferred, Replaces("System.Text.StringBuilder+AppendInterpolatedStringHandler")]
static class Appenders
{
    [Private("_stringBuilder")] static extern ref StringBuilder Builder(ref Appender appender);

    public static void Constructor(ref Appender appender, int literalLength, int formattedCount,
        StringBuilder builder) => Builder(ref appender) = builder;

    public static void AppendLiteral(ref Appender appender, string? value) =>
        Builders.Append(Builder(ref appender), value);
    public static void AppendFormatted(ref Appender appender, string? value) => AppendLiteral(ref appender, value);
    public static void AppendFormatted(ref Appender appender, string? value, int alignment, string? format) =>
        AppendLiteral(ref appender, Text.Align(value, alignment));
    public static void AppendFormatted<T>(ref Appender appender, T value) =>
        AppendLiteral(ref appender, Holes.FromItem(value, null, null));
    public static void AppendFormatted<T>(ref Appender appender, T value, string? format) =>
        AppendLiteral(ref appender, Holes.FromItem(value, format, null));
    public static void AppendFormatted<T>(ref Appender appender, T value, int alignment) =>
        AppendFormatted(ref appender, value, alignment, null);
    public static void AppendFormatted<T>(ref Appender appender, T value, int alignment, string? format) =>
        AppendLiteral(ref appender, Text.Align(Holes.FromItem(value, format, null), alignment));
}
