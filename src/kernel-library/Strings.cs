using System;
using System.Collections.Generic;

namespace Hybridizer.KernelLibrary;

[Deferred, Replaces("System.String")]
static class Strings
{
    public static string Concat(string? a, string? b) => Text.Join(a, b);
    public static string Concat(string? a, string? b, string? c) => Concat(Concat(a, b), c);
    public static string Concat(string? a, string? b, string? c, string? d) => Concat(Concat(a, b, c), d);
    public static string Concat(string?[] parts) =>
        Concat(new ReadOnlySpan<string?>(parts ?? throw new ArgumentNullException()));

    public static string Concat(ReadOnlySpan<string?> parts) => Text.JoinAll(null, parts);
    public static string Concat(IEnumerable<string?> parts) => Join(null, parts);
    public static string Concat<T>(IEnumerable<T> values) => Join(null, values);

    public static string Join(string? separator, ReadOnlySpan<string?> parts) => Text.JoinAll(separator, parts);
    public static string Join(string? separator, IEnumerable<string?> parts) => Join<string?>(separator, parts);
    public static string Join(string? separator, string?[] parts) =>
        Join(separator, new ReadOnlySpan<string?>(parts ?? throw new ArgumentNullException()));
    public static string Join(string? separator, object?[] values) =>
        Join(separator, new ReadOnlySpan<object?>(values ?? throw new ArgumentNullException()));
    public static string Join(char separator, ReadOnlySpan<string?> parts) => Join(separator.ToString(), parts);
    public static string Join(char separator, ReadOnlySpan<object?> values) => Join(separator.ToString(), values);
    public static string Join(char separator, string?[] parts) => Join(separator.ToString(), parts);
    public static string Join(char separator, object?[] values) => Join(separator.ToString(), values);
    public static string Join<T>(char separator, IEnumerable<T> values) => Join(separator.ToString(), values);

    public static string Join(string? separator, ReadOnlySpan<object?> values)
    {
        var parts = new string?[values.Length];
        for (int i = 0; i < parts.Length; i++) parts[i] = values[i]?.ToString();
        return Join(separator, parts);
    }

    public static string Join<T>(string? separator, IEnumerable<T> values) =>
        JoinValues(separator, values, triesFormat: true);

    internal static string JoinValues<T>(string? separator, IEnumerable<T> values, bool triesFormat)
    {
        // .NET prefers the TryFormat of structs, if there are several.
        bool areItems = Primitive.MayHaveTryFormat<T>() && default(T) is not null && triesFormat;
        T? first = default;
        var parts = new string?[4];
        int count = 0;
        foreach (T value in values ?? throw new ArgumentNullException())
        {
            if (count == parts.Length) Array.Resize(ref parts, 2 * count);
            if (!areItems) parts[count] = value?.ToString();
            else if (count == 0) first = value;
            else
            {
                if (count == 1) parts[0] = Holes.FromItem(first, null, null);
                parts[count] = Holes.FromItem(value, null, null);
            }
            count++;
        }
        if (areItems && count == 1) return first!.ToString() ?? "";
        return Text.JoinAll(separator, new ReadOnlySpan<string?>(parts, 0, count));
    }
}

/// <summary>The transcoder calls these for the ToString of .NET's plain values.</summary>
[Deferred]
static class DeferredValues
{
    internal static string ToString<T>(ref T value) => Text.FromBox(ref value, null, null);
    internal static string ToString<T>(ref T value, string? format) => Text.FromBox(ref value, format, null);
    internal static string ToString<T>(ref T value, IFormatProvider? culture) => Text.FromBox(ref value, null, culture);
    internal static string ToString<T>(ref T value, string? format, IFormatProvider? culture) =>
        Text.FromBox(ref value, format, culture);
}
