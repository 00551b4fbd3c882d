using System;
using System.Text;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Composite formats that are only printed or thrown. TItem is IConvertible for the calls that get only .NET's numbers,
/// enums and strings, as most checks of arguments do, so that those reach no ToString. For the others it is object.
/// </summary>
[Deferred, Replaces("System.String"), Replaces("System.Text.StringBuilder")]
static class Formats<TItem>
{
    public static string Format(string format, object? a) => Format((IFormatProvider?)null, format, a);
    public static string Format(string format, object? a, object? b) => Format((IFormatProvider?)null, format, a, b);
    public static string Format(string format, object? a, object? b, object? c) =>
        Format((IFormatProvider?)null, format, a, b, c);
    public static string Format(string format, object?[] values) => CompositeFormat<TItem>.Apply(null, format, values);
    public static string Format(string format, ReadOnlySpan<object?> values) =>
        CompositeFormat<TItem>.Apply(null, format, values);

    public static string Format(IFormatProvider? culture, string format, object? a) =>
        CompositeFormat<TItem>.Apply(culture, format, 1, a, null, null);
    public static string Format(IFormatProvider? culture, string format, object? a, object? b) =>
        CompositeFormat<TItem>.Apply(culture, format, 2, a, b, null);
    public static string Format(IFormatProvider? culture, string format, object? a, object? b, object? c) =>
        CompositeFormat<TItem>.Apply(culture, format, 3, a, b, c);
    public static string Format(IFormatProvider? culture, string format, object?[] values) =>
        CompositeFormat<TItem>.Apply(culture, format, values);
    public static string Format(IFormatProvider? culture, string format, ReadOnlySpan<object?> values) =>
        CompositeFormat<TItem>.Apply(culture, format, values);

    public static StringBuilder AppendFormat(StringBuilder builder, string format, object? a) =>
        Builders.Append(builder, Format(format, a));
    public static StringBuilder AppendFormat(StringBuilder builder, string format, object? a, object? b) =>
        Builders.Append(builder, Format(format, a, b));
    public static StringBuilder AppendFormat(StringBuilder builder, string format, object? a, object? b, object? c) =>
        Builders.Append(builder, Format(format, a, b, c));
    public static StringBuilder AppendFormat(StringBuilder builder, string format, object?[] values) =>
        Builders.Append(builder, Format(format, values));
    public static StringBuilder AppendFormat(StringBuilder builder, string format, ReadOnlySpan<object?> values) =>
        Builders.Append(builder, Format(format, values));
}
