using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Reads a format such as "{1,8:F2} of {0}". As in .NET, an argument is formatted once for each item that names it, in
/// the order of the items.
/// </summary>
ref struct CompositeFormat(ReadOnlySpan<char> format)
{
    // .NET reads no more digits of an index or a width once it has come this far.
    const int NumberLimit = 1_000_000;

    ReadOnlySpan<char> rest = format;

    internal static string Apply(string format, ReadOnlySpan<object?> values)
    {
        if (format is null) throw new ArgumentNullException();
        string? readable = Unsafe.As<object>(format) is Text computed ? computed.Spell() : format;
        return readable is null ? LeaveToHost(format, values) : new CompositeFormat(readable).Fill(values);
    }

    // The items are not known, so no argument may show how often it is formatted.
    static string LeaveToHost(string format, ReadOnlySpan<object?> values)
    {
        var texts = new string?[values.Length];
        for (int i = 0; i < texts.Length; i++)
        {
            texts[i] = Text.FromHole(values[i], null);
            if (values[i] is not (null or string or char) && Unsafe.As<object?>(texts[i]) is not Text)
                throw new NotSupportedException("A format made from a number takes only numbers and strings.");
        }
        return Text.Composite(format, texts);
    }

    string Fill(scoped ReadOnlySpan<object?> values)
    {
        int braces = 0;
        foreach (char character in rest) braces += character is '{' or '}' ? 1 : 0;
        var pieces = new string?[braces + 1];
        int count = 0;
        while (!rest.IsEmpty)
        {
            int length = CountToBrace();
            bool isEscape = length + 1 < rest.Length && rest[length] == rest[length + 1];
            pieces[count++] = Take(isEscape ? length + 1 : length);
            if (isEscape) rest = rest[1..];
            else if (!rest.IsEmpty) pieces[count++] = ReadItem(values);
        }
        return Text.JoinAll(null, new ReadOnlySpan<string?>(pieces, 0, count));
    }

    string? ReadItem(scoped ReadOnlySpan<object?> values)
    {
        Require(Skip('{'));
        int index = ReadNumber(), alignment = 0;
        if (Skip(','))
        {
            SkipSpaces();
            alignment = Skip('-') ? -ReadNumber() : ReadNumber();
        }
        string? itemFormat = Skip(':') && CountToBrace() is var length and > 0 ? Take(length) : null;
        Require(Skip('}') && index < values.Length);
        // To pad on the left, .NET takes the string.
        object? value = values[index];
        string? text = alignment > 0 ? Text.FromHole(value, itemFormat) : Text.FromItem(value, itemFormat);
        return Text.Align(text, alignment);
    }

    int ReadNumber()
    {
        Require(rest is [>= '0' and <= '9', ..]);
        int number = 0;
        for (; number < NumberLimit && rest is [>= '0' and <= '9', ..]; rest = rest[1..])
            number = 10 * number + rest[0] - '0';
        SkipSpaces();
        return number;
    }

    readonly int CountToBrace()
    {
        int count = 0;
        while (count < rest.Length && rest[count] is not ('{' or '}')) count++;
        return count;
    }

    string Take(int length)
    {
        string taken = Text.FromCharacters(rest[..length]);
        rest = rest[length..];
        return taken;
    }

    bool Skip(char expected)
    {
        if (rest.IsEmpty || rest[0] != expected) return false;
        rest = rest[1..];
        return true;
    }

    void SkipSpaces()
    {
        while (Skip(' ')) { }
    }

    static void Require(bool condition)
    {
        if (!condition) throw new FormatException("The format is malformed, or names an argument that is not there.");
    }
}
