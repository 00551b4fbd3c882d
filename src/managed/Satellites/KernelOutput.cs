using System;
using System.Globalization;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Reads the log in which kernels leave console output and exception messages. Kernels log values, not digits, so .NET
/// itself does the formatting. The log is a sequence of 8-aligned records: int32 size, int32 destination, one text.
/// </summary>
internal static class KernelOutput
{
    const int RecordHeader = 8;

    enum Destination { Out, Error, ExceptionMessage, OutLine, ErrorLine }

    // A text starts with its tag, and each of its items is padded to 4 bytes.
    enum Tag
    {
        Empty,
        Characters, // int32 length, UTF-16
        Pair,       // text, text
        Value,      // int32 type, int32 alignment, text format, int32 size, bytes
        Aligned = 5, // int32 alignment, text
        Invariant,  // text
        TraceLine,  // int64 id, text file, int32 line, text
        InvariantValue, // as Value, which is given that culture
        Item,       // a Value or InvariantValue in a format or an interpolation, where TryFormat comes before ToString
    }

    internal static void Replay(ReadOnlySpan<byte> log, TypeTable types)
    {
        for (int offset = 0; offset + RecordHeader <= log.Length;)
        {
            int size = MemoryMarshal.Read<int>(log[offset..]);
            // A thread that was stopped, or found no room, leaves the rest unwritten.
            if (size < RecordHeader || size > log.Length - offset) return;
            var destination = (Destination)MemoryMarshal.Read<int>(log[(offset + sizeof(int))..]);
            TextWriter writer = destination is Destination.Error or Destination.ErrorLine ? Console.Error : Console.Out;
            if (destination is Destination.OutLine or Destination.ErrorLine) writer.WriteLine(Message(log, offset, types));
            else if (destination != Destination.ExceptionMessage) writer.Write(Message(log, offset, types));
            offset += (size + 7) & ~7;
        }
    }

    /// <summary>The text of the record at <paramref name="offset"/>.</summary>
    internal static string Message(ReadOnlySpan<byte> log, int offset, TypeTable types) =>
        Text(log[(offset + RecordHeader)..], types);

    /// <summary>The same encoding serves the strings that kernels format and keep.</summary>
    internal static string Text(ReadOnlySpan<byte> encoded, TypeTable types) => new Reader(encoded, types).ReadText();

    /// <summary>What <c>hyb trace-diff</c> reads.</summary>
    internal static string TraceLine(long id, string file, int line, string message)
    {
        // The program may have been compiled on another system.
        string name = file[(file.AsSpan().LastIndexOfAny('/', '\\') + 1)..];
        return string.Create(CultureInfo.InvariantCulture,
            $"[trace {id}] {name}({line}): {message.Replace("\r", "\\r").Replace("\n", "\\n")}\n");
    }

    ref struct Reader(ReadOnlySpan<byte> bytes, TypeTable types)
    {
        ReadOnlySpan<byte> rest = bytes;

        // A pair only adds one more text to read, so chains of any length and shape need no recursion.
        internal string ReadText()
        {
            var text = new StringBuilder();
            for (int remaining = 1; remaining > 0; remaining--)
            {
                switch ((Tag)ReadInt())
                {
                    case Tag.Empty:
                        break;
                    case Tag.Characters:
                        text.Append(MemoryMarshal.Cast<byte, char>(Take(ReadInt() * sizeof(char))));
                        break;
                    case Tag.Pair:
                        remaining += 2;
                        break;
                    case Tag.Value:
                        text.Append(Format(ReadValue()));
                        break;
                    case Tag.InvariantValue:
                        var (value, _, format) = ReadValue();
                        text.Append(Format(value, format, CultureInfo.InvariantCulture));
                        break;
                    case Tag.Item:
                        text.Append(ReadItem());
                        break;
                    case Tag.Aligned:
                        int alignment = ReadInt();
                        text.Append(Align(ReadText(), alignment));
                        break;
                    case Tag.Invariant:
                        using (new InvariantScope()) text.Append(ReadText());
                        break;
                    case Tag.TraceLine:
                        long id = MemoryMarshal.Read<long>(Take(sizeof(long)));
                        text.Append(TraceLine(id, ReadText(), ReadInt(), ReadText()));
                        break;
                    default:
                        throw new InvalidOperationException("A kernel's output is damaged.");
                }
            }
            return text.ToString();
        }

        string ReadItem()
        {
            CultureInfo? culture = (Tag)ReadInt() == Tag.InvariantValue ? CultureInfo.InvariantCulture : null;
            var (value, _, format) = ReadValue();
            var handler = new DefaultInterpolatedStringHandler(0, 1, culture);
            handler.AppendFormatted(value, format: format is "" ? null : format);
            return handler.ToStringAndClear();
        }

        (object? Value, int Alignment, string Format) ReadValue()
        {
            DeviceType type = types[ReadInt()];
            int alignment = ReadInt();
            string format = ReadText();
            return (Box(type, Take(ReadInt())), alignment, format);
        }

        int ReadInt() => MemoryMarshal.Read<int>(Take(sizeof(int)));

        ReadOnlySpan<byte> Take(int size)
        {
            ReadOnlySpan<byte> taken = rest[..size];
            rest = rest[((size + 3) & ~3)..];
            return taken;
        }
    }

    // Going through an array lets the CLR box a Nullable in its own way.
    static object? Box(DeviceType type, ReadOnlySpan<byte> bytes)
    {
        if (type.Value.HasReferences)
            throw new NotSupportedException(
                $"A kernel cannot print a {type.Type}, which holds references; print its parts.");
        var holder = Array.CreateInstance(type.Type, 1);
        foreach (Step step in type.Value.Steps)
            ClrMemory.Copy(ref Unsafe.Add(ref ClrMemory.Elements(holder), step.Host),
                ref MemoryMarshal.GetReference(bytes.Slice(step.Device, step.Size)), step.Size);
        return holder.GetValue(0);
    }

    static string Format((object? Value, int Alignment, string Format) hole) =>
        Align(Format(hole.Value, hole.Format), hole.Alignment);

    internal static string Format(object? value, string? format, IFormatProvider? culture = null) =>
        value is IFormattable formattable
            ? formattable.ToString(format is "" ? null : format, culture)
            : value?.ToString() ?? "";

    internal static string Align(string text, int alignment) =>
        alignment < 0 ? text.PadRight(-alignment) : text.PadLeft(alignment);
}
