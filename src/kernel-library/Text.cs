using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A string that a kernel only prints or throws. It holds values and formats, in the encoding of the output log, and
/// .NET formats them on the host. It travels as a string, and the transcoder keeps it from all code that reads one.
/// </summary>
[Deferred]
sealed class Text(int wordCount)
{
    // A value is its tag, type, alignment, format, size and bytes.
    internal const int FormatWord = 3;

    internal readonly int[] Words = new int[wordCount];

    /// <summary>For the rest of an interpolated string that starts with this.</summary>
    internal object? Culture;

    internal enum Tag { Empty, Characters, Pair, Value, Aligned = 5, Invariant, TraceLine, InvariantValue, Item }

    public override string ToString() => Unsafe.As<string>(this);

    internal static int WordsOf(string? text) =>
        text is null ? 1 : Unsafe.As<object>(text) is Text computed ? computed.Words.Length : WordsOf(text.Length);

    static int WordsOf(int characters) => 2 + (characters + 1) / 2;

    /// <summary>Writes the encoding, and returns the word after it.</summary>
    internal static ref int Put(ref int next, string? text)
    {
        if (text is null) return ref Put(ref next, (int)Tag.Empty);
        if (Unsafe.As<object>(text) is not Text computed) return ref Put(ref next, text.AsSpan());
        foreach (int word in computed.Words) next = ref Put(ref next, word);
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

    ref int Start(Tag tag) => ref Put(ref Words[0], (int)tag);

    internal static string FromCharacters(ReadOnlySpan<char> characters)
    {
        string text = Primitive.AllocateString(characters.Length);
        ref char next = ref Unsafe.AsRef(in text.GetPinnableReference());
        for (int i = 0; i < characters.Length; i++) Unsafe.Add(ref next, i) = characters[i];
        return text;
    }

    /// <summary>Takes a value without references, and a culture as <see cref="Holes"/> does.</summary>
    internal static string FromBox<T>(ref T value, string? format, object? culture) => FromBytes(Primitive.TypeId<T>(),
        ref Unsafe.As<T, byte>(ref value), Unsafe.SizeOf<T>(), format, culture);

    static string FromBytes(int type, ref byte bytes, int size, string? format, object? culture)
    {
        var text = new Text(FormatWord + WordsOf(format) + 1 + (size + 3) / 4);
        ref int next = ref text.Start(culture is null or Holes.CurrentCulture ? Tag.Value : Tag.InvariantValue);
        next = ref Put(ref Put(ref Put(ref next, type), 0), format);
        next = size;
        for (int i = 0; i < size; i++) Unsafe.Add(ref next, 1 + i / 4) |= Unsafe.Add(ref bytes, i) << i % 4 * 8;
        return text.ToString();
    }

    /// <summary>The same for an item of a format or an interpolation, where .NET prefers TryFormat.</summary>
    internal static string FromBoxedItem<T>(ref T value, string? format, object? culture)
    {
        string inner = FromBox(ref value, format, culture);
        var text = new Text(1 + WordsOf(inner));
        Put(ref text.Start(Tag.Item), inner);
        return text.ToString();
    }

    internal static string Join(string? first, string? second) =>
        first is null || second is null ? first ?? second ?? "" : Pair(first, second).ToString();

    internal static Text Append(Text? start, string? piece, object? culture)
    {
        Text text = Pair(Unsafe.As<string?>(start), piece);
        text.Culture = culture;
        return text;
    }

    static Text Pair(string? first, string? second)
    {
        var text = new Text(1 + WordsOf(first) + WordsOf(second));
        Put(ref Put(ref text.Start(Tag.Pair), first), second);
        return text;
    }

    /// <summary>In one allocation, however many parts there are.</summary>
    internal static string JoinAll(string? separator, ReadOnlySpan<string?> parts)
    {
        if (parts.Length < 2) return parts.IsEmpty ? "" : parts[0] ?? "";
        int count = checked((parts.Length - 1) * (2 + WordsOf(separator)));
        foreach (string? part in parts) count = checked(count + WordsOf(part));
        var text = new Text(count);
        ref int next = ref text.Words[0];
        foreach (string? part in parts[..^1])
            next = ref Put(ref Put(ref Put(ref Put(ref next, (int)Tag.Pair), part), (int)Tag.Pair), separator);
        Put(ref next, parts[^1]);
        return text.ToString();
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
}
