using System;
using System.Globalization;
using System.IO;
using System.Text;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// The transcoder takes these for the overrides of Console.Out and Console.Error, since only some versions of .NET have
/// them all. The others come down to these, and none may read a field.
/// </summary>
static class Writers
{
    public static IFormatProvider get_FormatProvider(TextWriter writer) => CultureInfo.CurrentCulture;
    public static string get_NewLine(TextWriter writer) => Environment.NewLine;
    public static void set_NewLine(TextWriter writer, string? value) =>
        throw new NotSupportedException("Only the host can change the console.");
    public static void Flush(TextWriter writer) => Output.Print(null, writer);
    public static void WriteLine(TextWriter writer) => Output.PrintLine(null, writer);

    public static void Write(TextWriter writer, string? value) => Output.Print(value, writer);
    public static void Write(TextWriter writer, StringBuilder? value) => Write(writer, value?.ToString());
    public static void Write(TextWriter writer, object? value) =>
        Output.Print(Holes.FromHole(value, null, null), writer);
    public static void Write(TextWriter writer, char[]? value) => Output.Print(Text.FromCharacters(value), writer);
    public static void Write(TextWriter writer, ReadOnlySpan<char> value) =>
        Output.Print(Text.FromCharacters(value), writer);
    public static void Write(TextWriter writer, bool value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, char value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, int value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, uint value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, long value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, ulong value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, float value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, double value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, decimal value) => Output.Print(value.ToString(), writer);
    public static void Write(TextWriter writer, string format, object? a) =>
        Output.Print(string.Format(format, a), writer);
    public static void Write(TextWriter writer, string format, object? a, object? b) =>
        Output.Print(string.Format(format, a, b), writer);
    public static void Write(TextWriter writer, string format, object? a, object? b, object? c) =>
        Output.Print(string.Format(format, a, b, c), writer);
    public static void Write(TextWriter writer, string format, object?[] values) =>
        Output.Print(string.Format(format, values), writer);
    public static void Write(TextWriter writer, string format, ReadOnlySpan<object?> values) =>
        Output.Print(Formats<object>.Format(format, values), writer);

    public static void WriteLine(TextWriter writer, string? value) => Output.PrintLine(value, writer);
    public static void WriteLine(TextWriter writer, StringBuilder? value) => WriteLine(writer, value?.ToString());
    public static void WriteLine(TextWriter writer, object? value) =>
        Output.PrintLine(Holes.FromHole(value, null, null), writer);
    public static void WriteLine(TextWriter writer, char[]? value) =>
        Output.PrintLine(Text.FromCharacters(value), writer);
    public static void WriteLine(TextWriter writer, ReadOnlySpan<char> value) =>
        Output.PrintLine(Text.FromCharacters(value), writer);
    public static void WriteLine(TextWriter writer, bool value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, char value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, int value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, uint value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, long value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, ulong value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, float value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, double value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, decimal value) => Output.PrintLine(value.ToString(), writer);
    public static void WriteLine(TextWriter writer, string format, object? a) =>
        Output.PrintLine(string.Format(format, a), writer);
    public static void WriteLine(TextWriter writer, string format, object? a, object? b) =>
        Output.PrintLine(string.Format(format, a, b), writer);
    public static void WriteLine(TextWriter writer, string format, object? a, object? b, object? c) =>
        Output.PrintLine(string.Format(format, a, b, c), writer);
    public static void WriteLine(TextWriter writer, string format, object?[] values) =>
        Output.PrintLine(string.Format(format, values), writer);
    public static void WriteLine(TextWriter writer, string format, ReadOnlySpan<object?> values) =>
        Output.PrintLine(Formats<object>.Format(format, values), writer);
}
