using System;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Reads a format such as "{1,8:F2} of {0}". As in .NET, an argument is formatted once for each item that names it, in
/// the order of the items.
/// </summary>
[Deferred]
ref struct CompositeFormat<TItem>(ReadOnlySpan<char> format, object? culture)
{
    // .NET reads no more digits of an index or a width once it has come this far.
    const int NumberLimit = 1_000_000;

    ReadOnlySpan<char> rest = format;

    // With a TItem of object, the arguments. The transcoder knows the classes in a field, but not those in a span.
    object? first, second, third;
    int argumentCount;

    internal static string Apply(IFormatProvider? culture, string format, int count, object? a, object? b, object? c) =>
        typeof(TItem) == typeof(object)
            ? (Start(culture, format, count) with { first = a, second = b, third = c }).Fill([])
            : Start(culture, format, count).Fill([a, b, c]);

    internal static string Apply(IFormatProvider? culture, string format, ReadOnlySpan<object?> values) =>
        typeof(TItem) == typeof(object)
            ? CompositeFormat<object[]>.Apply(culture, format, values)
            : Start(culture, format, values.Length).Fill(values);

    static CompositeFormat<TItem> Start(IFormatProvider? culture, string format, int count) =>
        new(format ?? throw new ArgumentNullException(nameof(format)), culture) { argumentCount = count };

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
        Require(Skip('}') && index < argumentCount);
        object? value = typeof(TItem) != typeof(object) ? values[index]
            : index == 0 ? first : index == 1 ? second : third;
        // To pad on the left, .NET takes the string.
        string? text = value is null ? null
            : typeof(TItem) == typeof(IConvertible) ? Primitive.FormatConvertible(value, itemFormat, culture)
            : (alignment > 0 ? null : Primitive.FormatItem(value, itemFormat, culture))
                ?? Primitive.Format(value, itemFormat, culture);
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
