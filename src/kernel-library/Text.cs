using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A string that a kernel has formatted. It holds values and formats, in the encoding of the output log, and .NET
/// formats them on the host; so it can be joined, printed and thrown, but not read. It travels as a string.
/// </summary>
sealed class Text(int wordCount)
{
    // A value is its tag, type, alignment, format, size and bytes.
    const int FormatWord = 3;
    const int FirstBufferLength = 256; // as in .NET

    readonly int[] words = new int[wordCount];

    enum Tag { Empty, Characters, Pair, Value, Composite, Aligned, Invariant, TraceLine, InvariantValue, Item }

    public override string ToString() => Unsafe.As<string>(this);
    public override bool Equals(object? other) => throw Unreadable();
    public override int GetHashCode() => throw Unreadable();

    static NotSupportedException Unreadable() =>
        new("A string that a kernel has formatted from numbers can be printed or thrown, but not read.");

    /// <summary>The transcoder calls this before it reads the fields of a string.</summary>
    internal static void RequireCharacters(string text)
    {
        if (Unsafe.As<object>(text) is Text) throw Unreadable();
    }

    internal static int WordsOf(string? text) =>
        text is null ? 1 : Unsafe.As<object>(text) is Text computed ? computed.words.Length : WordsOf(text.Length);

    static int WordsOf(int characters) => 2 + (characters + 1) / 2;

    /// <summary>Writes the encoding, and returns the word after it.</summary>
    internal static ref int Put(ref int next, string? text)
    {
        if (text is null) return ref Put(ref next, (int)Tag.Empty);
        if (Unsafe.As<object>(text) is not Text computed) return ref Put(ref next, text.AsSpan());
        foreach (int word in computed.words) next = ref Put(ref next, word);
        return ref next;
    }

    static ref int Put(ref int next, int word)
    {
        next = word;
        return ref Unsafe.Add(ref next, 1);
    }

    static ref int Put(ref int next, ReadOnlySpan<char> characters)
    {
        next = ref Put(ref Put(ref next, (int)Tag.Characters), characters.Length);
        for (int i = 0; i < characters.Length; i += 2)
            next = ref Put(ref next, characters[i] | (i + 1 < characters.Length ? characters[i + 1] << 16 : 0));
        return ref next;
    }

    ref int Start(Tag tag) => ref Put(ref words[0], (int)tag);

    internal static string FromCharacters(ReadOnlySpan<char> first, ReadOnlySpan<char> second = default)
    {
        if (first.IsEmpty && second.IsEmpty) return "";
        string text = Primitive.AllocateString(checked(first.Length + second.Length));
        ref char next = ref Unsafe.AsRef(in text.GetPinnableReference());
        for (int i = 0; i < text.Length; i++)
            Unsafe.Add(ref next, i) = i < first.Length ? first[i] : second[i - first.Length];
        return text;
    }

    internal static string FromValue<T>(ref T value, string? format) => FromPlain(ref value, format, false);

    static string FromPlain<T>(ref T value, string? format, bool isInvariant) => typeof(T) == typeof(char)
        ? FromCharacters(new ReadOnlySpan<char>(ref Unsafe.As<T, char>(ref value)))
        : FromBytes(Primitive.TypeId<T>(), ref Unsafe.As<T, byte>(ref value), Unsafe.SizeOf<T>(), format, isInvariant);

    static string FromBytes(int type, ref byte bytes, int size, string? format, bool isInvariant)
    {
        var text = new Text(FormatWord + WordsOf(format) + 1 + (size + 3) / 4);
        ref int next = ref text.Start(isInvariant ? Tag.InvariantValue : Tag.Value);
        next = ref Put(ref Put(ref Put(ref next, type), 0), format);
        next = size;
        for (int i = 0; i < size; i++) Unsafe.Add(ref next, 1 + i / 4) |= Unsafe.Add(ref bytes, i) << i % 4 * 8;
        return text.ToString();
    }

    /// <summary>What an item of a format or an interpolation gives, for which .NET prefers TryFormat.</summary>
    internal static string? FromItem<T>(T value, string? format, bool isInvariant = false) =>
        (Primitive.MayHaveTryFormat<T>() && value is not null
            ? Primitive.FormatItem(value, format, isInvariant ? Cultures.get_InvariantCulture() : null)
            : null) ?? FromHole(value, format, isInvariant);

    // Primitive.FormatItem calls these two, for the user's ISpanFormattable types that the host can and cannot format.
    internal static string FromBoxedItem<T>(ref T value, string? format, object? culture)
    {
        string inner = FromBox(ref value, format, culture);
        var text = new Text(1 + WordsOf(inner));
        Put(ref text.Start(Tag.Item), inner);
        return text.ToString();
    }

    internal static string FromTryFormat(object value, string? format, object? culture)
    {
        var buffer = new char[FirstBufferLength];
        int count;
        while (!Primitive.TryFormat(value, buffer, out count, format, Unsafe.As<IFormatProvider?>(culture)))
            buffer = new char[checked(2 * buffer.Length)];
        return FromCharacters(new ReadOnlySpan<char>(buffer, 0, count));
    }

    /// <summary>What ToString gives with a format, in the invariant or the current culture.</summary>
    internal static string? FromHole<T>(T value, string? format, bool isInvariant = false)
    {
        if (!RuntimeHelpers.IsReferenceOrContainsReferences<T>() && !Primitive.TextHasEffects<T>())
            return FromPlain(ref value, format, isInvariant);
        IFormatProvider? culture = isInvariant ? Cultures.get_InvariantCulture() : null;
        if (Primitive.Is<T, IFormattable>() && !Primitive.Is<int, T>() && !Primitive.Is<T, Enum>())
            return ((IFormattable?)value)?.ToString(format, culture);
        // A nullable struct hands its format on.
        if (Primitive.IsFinal<T>() && value is not IFormattable) return value?.ToString();
        return value is null ? null : Primitive.Format(value, format, culture);
    }

    // Primitive.Format calls these two: for a struct of the user's that the host can format, and for all but the user's
    // IFormattable types.
    internal static string FromBox<T>(ref T value, string? format, object? culture) =>
        FromPlain(ref value, format, culture is not null);

    internal static string? FromObject(object value, string? format, object? culture)
    {
        string? text = value.ToString();
        if ((format is null && culture is null) || value is string or char || value is not IFormattable) return text;
        // A boxed number has come without its format.
        if (Unsafe.As<object?>(text) is not Text { words: [(int)Tag.Value, _, _, (int)Tag.Empty, ..] plain })
            throw new NotSupportedException("A kernel cannot give a format or culture to this class of .NET's.");
        ref byte bytes = ref Unsafe.As<int, byte>(ref plain[FormatWord + 2]);
        return FromBytes(plain[1], ref bytes, plain[FormatWord + 1], format, culture is not null);
    }

    internal static string Join(string? first, string? second)
    {
        if (first is null || second is null) return first ?? second ?? "";
        if (Unsafe.As<object>(first) is not Text && Unsafe.As<object>(second) is not Text)
            return FromCharacters(first, second);
        var text = new Text(1 + WordsOf(first) + WordsOf(second));
        Put(ref Put(ref text.Start(Tag.Pair), first), second);
        return text.ToString();
    }

    /// <summary>In one allocation, however many parts there are.</summary>
    internal static string JoinAll(string? separator, ReadOnlySpan<string?> parts)
    {
        bool isReadable = Unsafe.As<object?>(separator) is not Text;
        foreach (string? part in parts) isReadable &= Unsafe.As<object?>(part) is not Text;
        if (parts.Length < 2) return parts.IsEmpty ? "" : parts[0] ?? "";
        if (isReadable) return JoinCharacters(separator, parts);
        int count = checked((parts.Length - 1) * (2 + WordsOf(separator)));
        foreach (string? part in parts) count = checked(count + WordsOf(part));
        var text = new Text(count);
        ref int next = ref text.words[0];
        foreach (string? part in parts[..^1])
            next = ref Put(ref Put(ref Put(ref Put(ref next, (int)Tag.Pair), part), (int)Tag.Pair), separator);
        Put(ref next, parts[^1]);
        return text.ToString();
    }

    static string JoinCharacters(ReadOnlySpan<char> separator, ReadOnlySpan<string?> parts)
    {
        int length = checked((parts.Length - 1) * separator.Length);
        foreach (string? part in parts) length = checked(length + part.AsSpan().Length);
        if (length == 0) return "";
        string text = Primitive.AllocateString(length);
        ref char first = ref Unsafe.AsRef(in text.GetPinnableReference());
        for (int i = 0, at = 0; i < parts.Length; i++)
        {
            foreach (char character in i > 0 ? separator : default) Unsafe.Add(ref first, at++) = character;
            foreach (char character in parts[i].AsSpan()) Unsafe.Add(ref first, at++) = character;
        }
        return text;
    }

    internal static string? Align(string? inner, int alignment)
    {
        if (alignment == 0) return inner;
        var text = new Text(2 + WordsOf(inner));
        Put(ref Put(ref text.Start(Tag.Aligned), alignment), inner);
        return text.ToString();
    }

    /// <summary>The host formats the values in it in the invariant culture.</summary>
    internal static string Invariant(string? inner)
    {
        var text = new Text(1 + WordsOf(inner));
        Put(ref text.Start(Tag.Invariant), inner);
        return text.ToString();
    }

    internal static string TraceLine(long id, string file, int line, string? message)
    {
        var text = new Text(4 + WordsOf(file) + WordsOf(message));
        ref int next = ref Put(ref Put(ref text.Start(Tag.TraceLine), (int)id), (int)(id >> 32));
        Put(ref Put(ref Put(ref next, file), line), message);
        return text.ToString();
    }

    /// <summary>The host applies the format, to one text for each argument.</summary>
    internal static string Composite(string format, string?[] arguments)
    {
        int count = 2 + WordsOf(format);
        foreach (string? argument in arguments) count += WordsOf(argument);
        var text = new Text(count);
        ref int next = ref Put(ref Put(ref text.Start(Tag.Composite), format), arguments.Length);
        foreach (string? argument in arguments) next = ref Put(ref next, argument);
        return text.ToString();
    }

    /// <summary>
    /// The characters, if all that was formatted is ints that look alike in every culture, as in "{0," + width + "}".
    /// </summary>
    internal string? Spell()
    {
        string spelt = "";
        for (ReadOnlySpan<int> rest = words; !rest.IsEmpty;)
        {
            switch (rest)
            {
                case [(int)Tag.Pair or (int)Tag.Empty, ..]:
                    rest = rest[1..];
                    break;
                case [(int)Tag.Characters, int length, ..]:
                    spelt = FromCharacters(spelt, MemoryMarshal.Cast<int, char>(rest[2..])[..length]);
                    rest = rest[WordsOf(length)..];
                    break;
                case [(int)Tag.Value, int type, _, (int)Tag.Empty, _, int number, ..]
                    when type == Primitive.TypeId<int>() && (number >= 0 || spelt is [.., ',']):
                    spelt = FromCharacters(spelt, Digits(number));
                    rest = rest[(FormatWord + 3)..];
                    break;
                default:
                    return null;
            }
        }
        return spelt;
    }

    static string Digits(long number)
    {
        string digits = "";
        for (long rest = Math.Abs(number); rest > 0 || digits.Length == 0; rest /= 10)
            digits = FromCharacters("0123456789".AsSpan((int)(rest % 10), 1), digits);
        return number < 0 ? FromCharacters("-", digits) : digits;
    }
}
