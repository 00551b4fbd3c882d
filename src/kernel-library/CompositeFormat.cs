using System;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Reads a format such as "{1,8:F2} of {0}". As in .NET, an argument is formatted once for each item that names it, in
/// the order of the items.
/// </summary>
[Deferred]
ref struct CompositeFormat(ReadOnlySpan<char> format, object? culture)
{
    // .NET reads no more digits of an index or a width once it has come this far.
    const int NumberLimit = 1_000_000;

    ReadOnlySpan<char> rest = format;

    internal static string Apply(IFormatProvider? culture, string format, ReadOnlySpan<object?> values) =>
        new CompositeFormat(format ?? throw new ArgumentNullException(), culture).Fill(values);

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
        string? text = alignment > 0
            ? Holes.FromHole(value, itemFormat, culture)
            : Holes.FromItem(value, itemFormat, culture);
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
