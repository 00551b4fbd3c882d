using System;

namespace Hybridizer.KernelLibrary;

[Replaces("System.String")]
static class Strings
{
    public static string Concat(string? a, string? b) => Text.Join(a, b);
    public static string Concat(string? a, string? b, string? c) => Text.Join(Text.Join(a, b), c);
    public static string Concat(string? a, string? b, string? c, string? d) => Text.Join(Concat(a, b, c), d);
    public static string Concat(string?[] parts) =>
        Concat(new ReadOnlySpan<string?>(parts ?? throw new ArgumentNullException()));

    public static string Concat(ReadOnlySpan<string?> parts)
    {
        string text = "";
        foreach (string? part in parts) text = Text.Join(text, part);
        return text;
    }

    public static string Format(string format, object? a) => Text.Format(format, [a]);
    public static string Format(string format, object? a, object? b) => Text.Format(format, [a, b]);
    public static string Format(string format, object? a, object? b, object? c) => Text.Format(format, [a, b, c]);
    public static string Format(string format, object?[] values) => Text.Format(format, values);
    public static string Format(string format, ReadOnlySpan<object?> values) => Text.Format(format, values);
}

[ReplacesType("System.Runtime.CompilerServices.DefaultInterpolatedStringHandler")]
struct Interpolation
{
    string? text;

    public Interpolation(int literalLength, int formattedCount) { }

    public void AppendLiteral(string? value) => text = Text.Join(text, value);
    public void AppendFormatted(string? value) => AppendLiteral(value);
    public void AppendFormatted(string? value, int alignment, string? format) =>
        AppendLiteral(Text.Align(value, alignment));
    public void AppendFormatted(object? value, int alignment, string? format) =>
        AppendFormatted<object?>(value, alignment, format);
    public void AppendFormatted(ReadOnlySpan<char> value) => AppendLiteral(Text.FromCharacters(value));
    public void AppendFormatted<T>(T value) => AppendLiteral(Text.FromHole(value, null));
    public void AppendFormatted<T>(T value, string? format) => AppendLiteral(Text.FromHole(value, format));
    public void AppendFormatted<T>(T value, int alignment) => AppendFormatted(value, alignment, null);

    public void AppendFormatted<T>(T value, int alignment, string? format) =>
        AppendLiteral(Text.Align(Text.FromHole(value, format), alignment));

    public string ToStringAndClear()
    {
        string result = text ?? "";
        text = null;
        return result;
    }
}

// Enough of it for the ToString of records, and for building a message.
[ReplacesType("System.Text.StringBuilder")]
sealed class StringBuilder
{
    string? text;

    public StringBuilder() { }
    public StringBuilder(int capacity) { }
    public StringBuilder(string? value) => text = value;

    public int Length => ToString().Length;

    public StringBuilder Append(string? value)
    {
        text = Text.Join(ToString(), value);
        return this;
    }

    public StringBuilder Append(object? value) => Append(value?.ToString());
    public StringBuilder Append(bool value) => Append(value.ToString());
    public StringBuilder Append(char value) => Append(value.ToString());
    public StringBuilder Append(int value) => Append(value.ToString());
    public StringBuilder Append(long value) => Append(value.ToString());
    public StringBuilder Append(float value) => Append(value.ToString());
    public StringBuilder Append(double value) => Append(value.ToString());
    public StringBuilder Append(char value, int count) => Append(new string(value, count));
    public StringBuilder Append(ReadOnlySpan<char> value) => Append(Text.FromCharacters(value));
    public StringBuilder AppendLine() => Append("\n");
    public StringBuilder AppendLine(string? value) => Append(value).AppendLine();

    // The host's is of another class, and arrives without fields.
    public override string ToString() => Primitive.TypeIdOf(this) == Primitive.TypeId<StringBuilder>()
        ? text ?? ""
        : throw new NotSupportedException("A kernel can use a StringBuilder only if it made it.");
}
