using System;
using System.IO;
using System.Text;

namespace Hybridizer.KernelLibrary;

/// <summary>Writes the log that KernelOutput in the managed library reads.</summary>
[Deferred]
static unsafe class Output
{
    const int HeaderWords = 2;

    // The host ends a line, since one CUDA satellite serves both Linux and Windows.
    enum Destination { Out, Error, ExceptionMessage, OutLine, ErrorLine }

    internal abstract class ConsoleWriter : TextWriter
    {
        public override Encoding Encoding =>
            throw new NotSupportedException("Only the host has the console's encoding.");
    }

    internal sealed class StandardOutput : ConsoleWriter;

    internal sealed class StandardError : ConsoleWriter;

    [Native("reserve_output")] static extern byte* Reserve(int bytes);
    [Native("output_offset")] static extern long OffsetOf(byte* record);

    internal static bool HasRoom() => Reserve(0) is not null;

    internal static void Print(string? text) => Print(text, Destination.Out);
    internal static void PrintLine(string? text) => Print(text, Destination.OutLine);
    internal static void PrintLine(string? text, TextWriter writer) =>
        Print(text, writer is StandardError ? Destination.ErrorLine : Destination.OutLine);

    internal static void Print(string? text, TextWriter writer) =>
        Print(text, writer is StandardError ? Destination.Error : Destination.Out);

    /// <summary>A trace must not change what its kernel does, so the host reports one that found no room.</summary>
    internal static void Trace(string text) => Write(text, Destination.Out);

    /// <summary>Logs an exception's message, and returns the value that HYB_FAULT_THROW takes for it.</summary>
    internal static long Report(string? message)
    {
        byte* record = message is null ? null : Write(message, Destination.ExceptionMessage);
        return record is null ? 0 : OffsetOf(record) + 1;
    }

    static void Print(string? text, Destination destination)
    {
        if (Write(text, destination) is null)
            throw new InvalidOperationException(
                "The kernel printed more than a launch can hold. Raise HYBRIDIZER_OUTPUT_BYTES, or split the launch.");
    }

    static byte* Write(string? text, Destination destination)
    {
        int bytes = (HeaderWords + Text.WordsOf(text)) * sizeof(int);
        var record = (int*)Reserve(bytes);
        if (record is null) return null;
        Text.Put(ref record[HeaderWords], text);
        record[1] = (int)destination;
        record[0] = bytes;
        return (byte*)record;
    }
}
