using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

// Enough of it for the ToString of records, and for building a message.
[ReplacesType("System.Text.StringBuilder")]
sealed class StringBuilder
{
    string? text;

    public StringBuilder() { }
    public StringBuilder(int capacity) { }
    public StringBuilder(string? value) => text = value;
    public StringBuilder(string? value, int capacity) => text = value;

    public int Length
    {
        get => Content.Length;
        set
        {
            // A formatted string has no length, but can be dropped.
            if (value == 0) Clear();
            else text = value <= Length ? Content[..value] : Content.PadRight(value, '\0');
        }
    }

    [IndexerName("Chars")]
    public char this[int index] => Content[index];

    public StringBuilder Clear()
    {
        _ = Content; // refuses the host's
        text = null;
        return this;
    }

    public StringBuilder Append(string? value)
    {
        text = Text.Join(Content, value);
        return this;
    }

    public StringBuilder Append(object? value) => Append(value?.ToString());
    public StringBuilder Append(bool value) => Append(value.ToString());
    public StringBuilder Append(char value) => Append(value.ToString());
    public StringBuilder Append(int value) => Append(value.ToString());
    public StringBuilder Append(long value) => Append(value.ToString());
    public StringBuilder Append(sbyte value) => Append(value.ToString());
    public StringBuilder Append(byte value) => Append(value.ToString());
    public StringBuilder Append(short value) => Append(value.ToString());
    public StringBuilder Append(ushort value) => Append(value.ToString());
    public StringBuilder Append(uint value) => Append(value.ToString());
    public StringBuilder Append(ulong value) => Append(value.ToString());
    public StringBuilder Append(decimal value) => Append(value.ToString());
    public StringBuilder Append(float value) => Append(value.ToString());
    public StringBuilder Append(double value) => Append(value.ToString());
    public StringBuilder Append(char value, int count) => Append(new string(value, count));
    public StringBuilder Append(ReadOnlySpan<char> value) => Append(Text.FromCharacters(value));
    public StringBuilder Append(char[]? value) => Append(Text.FromCharacters(value));
    public StringBuilder Append(StringBuilder? value) => Append(value?.ToString());
    public StringBuilder Append(ref Appender handler) => this;
    public StringBuilder AppendFormat(string format, object? a) => Append(string.Format(format, a));
    public StringBuilder AppendFormat(string format, object? a, object? b) => Append(string.Format(format, a, b));
    public StringBuilder AppendFormat(string format, object? a, object? b, object? c) =>
        Append(string.Format(format, a, b, c));
    public StringBuilder AppendFormat(string format, object?[] values) => Append(string.Format(format, values));
    public StringBuilder AppendFormat(string format, ReadOnlySpan<object?> values) =>
        Append(CompositeFormat.Apply(format, values));
    public StringBuilder AppendJoin<T>(string? separator, IEnumerable<T> values) =>
        Append(Strings.JoinValues(separator, values, triesFormat: false));
    public StringBuilder AppendJoin<T>(char separator, IEnumerable<T> values) =>
        AppendJoin(separator.ToString(), values);
    public StringBuilder AppendLine(ref Appender handler) => AppendLine();
    public StringBuilder AppendLine() => Append("\n");
    public StringBuilder AppendLine(string? value) => Append(value).AppendLine();

    // In .NET it is a new object each time.
    public override string ToString() => Unsafe.As<object>(Content) is Text ? Content : Text.FromCharacters(Content);

    // The host's is of another class, and arrives without fields.
    string Content => Primitive.TypeIdOf(this) == Primitive.TypeId<StringBuilder>()
        ? text ?? ""
        : throw new NotSupportedException("A kernel can use a StringBuilder only if it made it.");
}

/// <summary>An interpolated string goes into its builder piece by piece.</summary>
[ReplacesType("System.Text.StringBuilder+AppendInterpolatedStringHandler")]
readonly struct Appender
{
    readonly StringBuilder builder;

    public Appender(int literalLength, int formattedCount, StringBuilder builder) => this.builder = builder;

    public void AppendLiteral(string? value) => builder.Append(value);
    public void AppendFormatted(string? value) => builder.Append(value);
    public void AppendFormatted(string? value, int alignment, string? format) =>
        builder.Append(Text.Align(value, alignment));
    public void AppendFormatted(object? value, int alignment, string? format) =>
        AppendFormatted<object?>(value, alignment, format);
    public void AppendFormatted(ReadOnlySpan<char> value) => builder.Append(value);
    public void AppendFormatted<T>(T value) => builder.Append(Text.FromItem(value, null));
    public void AppendFormatted<T>(T value, string? format) => builder.Append(Text.FromItem(value, format));
    public void AppendFormatted<T>(T value, int alignment) => AppendFormatted(value, alignment, null);

    public void AppendFormatted<T>(T value, int alignment, string? format) =>
        builder.Append(Text.Align(Text.FromItem(value, format), alignment));
}
