// The message of an exception is deferred where it is made, and formatted only where a kernel reads it.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Hybridizer.KernelLibrary;

[Deferred, Replaces("Hybridizer.KernelLibrary.Messages")]
static class DeferredMessages
{
    public static string? Read(string? message) => message;
}

[Replaces("Hybridizer.Runtime.CUDAImports.KernelText")]
static class LoggedValues
{
    public static string? Format<T>(ref byte bytes, string? format, bool isItem) =>
        Messages.Spell<T>(ref bytes, format, isInvariant: true, isItem);
}

/// <summary>Does what KernelOutput does in the managed library.</summary>
static class Messages
{
    /// <summary>Calls <see cref="Spell"/> for that type.</summary>
    [Expanded]
    static extern string? SpellValue(int type, ref byte bytes, string? format, bool isInvariant, bool isItem);

    internal static string? Read(string? message)
    {
        if (Unsafe.As<object?>(message) is not Text text) return message;
        var spelt = new StringBuilder();
        // Each that is open, and how many texts are left when it ends.
        var aligned = new Stack<(int Start, int Width, int Left)>();
        ReadOnlySpan<int> rest = text.Words;
        for (int left = 1; left > 0;)
        {
            if (rest[0] == (int)Text.Tag.Pair)
            {
                rest = rest[1..];
                left++;
            }
            else if (rest[0] == (int)Text.Tag.Aligned) aligned.Push((spelt.Length, Take(ref rest, 2)[1], left - 1));
            else
            {
                spelt.Append(rest[0] <= (int)Text.Tag.Characters ? ReadCharacters(ref rest) : ReadValue(ref rest));
                for (left--; aligned.TryPeek(out var open) && open.Left == left; aligned.Pop())
                {
                    int padding = Math.Max(0, Math.Abs(open.Width) - (spelt.Length - open.Start));
                    spelt.Insert(open.Width < 0 ? spelt.Length : open.Start, " ", padding);
                }
            }
        }
        return spelt.ToString();
    }

    internal static string? Spell<T>(ref byte bytes, string? format, bool isInvariant, bool isItem)
    {
        T value = Unsafe.ReadUnaligned<T>(ref bytes);
        CultureInfo? culture = isInvariant ? CultureInfo.InvariantCulture : null;
        if (!Primitive.MayHaveTryFormat<T>() || !isItem)
            return value is IFormattable ? ((IFormattable)value).ToString(format, culture) : value?.ToString();
        var handler = new DefaultInterpolatedStringHandler(0, 1, culture);
        handler.AppendFormatted(value, format);
        return handler.ToStringAndClear();
    }

    static string? ReadCharacters(ref ReadOnlySpan<int> rest)
    {
        if (Take(ref rest, 1)[0] == (int)Text.Tag.Empty) return null;
        int length = Take(ref rest, 1)[0];
        return new string(MemoryMarshal.Cast<int, char>(Take(ref rest, (length + 1) / 2))[..length]);
    }

    static string? ReadValue(ref ReadOnlySpan<int> rest)
    {
        bool isItem = Take(ref rest, rest[0] == (int)Text.Tag.Item ? 1 : 0).Length > 0;
        ReadOnlySpan<int> header = Take(ref rest, Text.FormatWord);
        string? format = ReadCharacters(ref rest);
        int size = Take(ref rest, 1)[0];
        ref byte bytes = ref MemoryMarshal.GetReference(MemoryMarshal.AsBytes(Take(ref rest, (size + 3) / 4)));
        return SpellValue(header[1], ref bytes, format, header[0] == (int)Text.Tag.InvariantValue, isItem);
    }

    static ReadOnlySpan<int> Take(scoped ref ReadOnlySpan<int> rest, int count)
    {
        ReadOnlySpan<int> taken = rest[..count];
        rest = rest[count..];
        return taken;
    }
}
