using System;
using System.IO;
using System.Text;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Console")]
static class Consoles
{
    public static TextWriter get_Out() => Primitive.Singleton<Output.StandardOutput>();
    public static TextWriter get_Error() => Primitive.Singleton<Output.StandardError>();
    public static void WriteLine() => Output.PrintLine(null);

    public static void Write(string? value) => Output.Print(value);
    public static void Write(StringBuilder? value) => Write(value?.ToString());
    public static void Write(object? value) => Output.Print(Holes.FromHole(value, null, null));
    public static void Write(char[]? value) => Output.Print(Text.FromCharacters(value));
    public static void Write(ReadOnlySpan<char> value) => Output.Print(Text.FromCharacters(value));
    public static void Write(bool value) => Output.Print(value.ToString());
    public static void Write(char value) => Output.Print(value.ToString());
    public static void Write(int value) => Output.Print(value.ToString());
    public static void Write(uint value) => Output.Print(value.ToString());
    public static void Write(long value) => Output.Print(value.ToString());
    public static void Write(ulong value) => Output.Print(value.ToString());
    public static void Write(float value) => Output.Print(value.ToString());
    public static void Write(double value) => Output.Print(value.ToString());
    public static void Write(decimal value) => Output.Print(value.ToString());
    public static void Write(string format, object? a) => Output.Print(string.Format(format, a));
    public static void Write(string format, object? a, object? b) => Output.Print(string.Format(format, a, b));
    public static void Write(string format, object? a, object? b, object? c) =>
        Output.Print(string.Format(format, a, b, c));
    public static void Write(string format, object?[] values) => Output.Print(string.Format(format, values));
    public static void Write(string format, ReadOnlySpan<object?> values) =>
        Output.Print(Formats<object>.Format(format, values));

    public static void WriteLine(string? value) => Output.PrintLine(value);
    public static void WriteLine(StringBuilder? value) => WriteLine(value?.ToString());
    public static void WriteLine(object? value) => Output.PrintLine(Holes.FromHole(value, null, null));
    public static void WriteLine(char[]? value) => Output.PrintLine(Text.FromCharacters(value));
    public static void WriteLine(ReadOnlySpan<char> value) => Output.PrintLine(Text.FromCharacters(value));
    public static void WriteLine(bool value) => Output.PrintLine(value.ToString());
    public static void WriteLine(char value) => Output.PrintLine(value.ToString());
    public static void WriteLine(int value) => Output.PrintLine(value.ToString());
    public static void WriteLine(uint value) => Output.PrintLine(value.ToString());
    public static void WriteLine(long value) => Output.PrintLine(value.ToString());
    public static void WriteLine(ulong value) => Output.PrintLine(value.ToString());
    public static void WriteLine(float value) => Output.PrintLine(value.ToString());
    public static void WriteLine(double value) => Output.PrintLine(value.ToString());
    public static void WriteLine(decimal value) => Output.PrintLine(value.ToString());
    public static void WriteLine(string format, object? a) => Output.PrintLine(string.Format(format, a));
    public static void WriteLine(string format, object? a, object? b) => Output.PrintLine(string.Format(format, a, b));
    public static void WriteLine(string format, object? a, object? b, object? c) =>
        Output.PrintLine(string.Format(format, a, b, c));
    public static void WriteLine(string format, object?[] values) =>
        Output.PrintLine(string.Format(format, values));
    public static void WriteLine(string format, ReadOnlySpan<object?> values) =>
        Output.PrintLine(Formats<object>.Format(format, values));
}
