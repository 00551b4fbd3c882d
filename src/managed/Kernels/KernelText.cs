using System;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The kernel by which a C host formats a logged value: see the transcoder's text_program.h.</summary>
internal static class KernelText
{
    /// <summary>Gives the length even if the text finds no room.</summary>
    [EntryPoint]
    internal static void Spell<T>(ReadOnlySpan<byte> value, ReadOnlySpan<char> format, Span<char> text, out int length,
        bool isItem)
    {
        // With this way out, a ToString that cannot be translated is a fault and not an error of the build.
        length = 0;
        if (value.IsEmpty) return;
        ReadOnlySpan<char> spelt =
            Format<T>(ref MemoryMarshal.GetReference(value), format.IsEmpty ? null : new string(format), isItem);
        spelt.TryCopyTo(text);
        length = spelt.Length;
    }

    static string? Format<T>(ref byte bytes, string? format, bool isItem) =>
        throw new NotSupportedException("Only kernels have this method.");
}
