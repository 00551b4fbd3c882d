using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text;
using Appender = System.Text.StringBuilder.AppendInterpolatedStringHandler;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A builder that is only appended to, and whose text is only printed or thrown, as in the ToString of a record. Any
/// other method makes it .NET's own, with all its calls.
/// </summary>
[Deferred, Replaces("System.Text.StringBuilder")]
static class Builders
{
    // The builder has no chunks, so this takes the place of one.
    sealed class Draft
    {
        internal string? Text;
    }

    [Private("m_ChunkPrevious")] static extern ref StringBuilder? Chunk(StringBuilder builder);

    static ref string? TextOf(StringBuilder builder) => ref Unsafe.As<Draft>(Chunk(builder))!.Text;

    public static void Constructor(StringBuilder builder) => Constructor(builder, null, 0);
    public static void Constructor(StringBuilder builder, int capacity) => Constructor(builder, null, capacity);
    public static void Constructor(StringBuilder builder, string? value) => Constructor(builder, value, 0);

    public static void Constructor(StringBuilder builder, string? value, int capacity)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(capacity);
        Chunk(builder) = Unsafe.As<StringBuilder>(new Draft { Text = value });
    }

    public static string ToString(StringBuilder builder) => TextOf(builder) ?? "";

    public static StringBuilder Clear(StringBuilder builder)
    {
        TextOf(builder) = null;
        return builder;
    }

    public static StringBuilder Append(StringBuilder builder, string? value)
    {
        TextOf(builder) = Text.Join(TextOf(builder), value);
        return builder;
    }

    public static StringBuilder Append(StringBuilder builder, object? value) => Append(builder, value?.ToString());
    public static StringBuilder Append(StringBuilder builder, bool value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, char value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, sbyte value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, byte value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, short value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, ushort value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, int value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, uint value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, long value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, ulong value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, float value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, double value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, decimal value) => Append(builder, value.ToString());
    public static StringBuilder Append(StringBuilder builder, char value, int count) =>
        Append(builder, new string(value, count));
    public static StringBuilder Append(StringBuilder builder, ReadOnlySpan<char> value) =>
        Append(builder, Text.FromCharacters(value));
    public static StringBuilder Append(StringBuilder builder, ref Appender appender) => builder;

    public static StringBuilder AppendLine(StringBuilder builder) => Append(builder, Environment.NewLine);
    public static StringBuilder AppendLine(StringBuilder builder, string? value) => AppendLine(Append(builder, value));
    public static StringBuilder AppendLine(StringBuilder builder, ref Appender appender) => AppendLine(builder);

    public static StringBuilder AppendJoin<T>(StringBuilder builder, string? separator, IEnumerable<T> values) =>
        Append(builder, Strings.JoinValues(separator, values, triesFormat: false));
    public static StringBuilder AppendJoin<T>(StringBuilder builder, char separator, IEnumerable<T> values) =>
        AppendJoin(builder, separator.ToString(), values);
}

// A builder that is kept for the thread would outlive its iteration.
[Replaces("System.Text.StringBuilderCache")]
static class BuilderCaches
{
    public static StringBuilder Acquire(int capacity) => new(capacity);
    public static void Release(StringBuilder builder) { }
}
