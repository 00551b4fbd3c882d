using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Gives what checksum_of gives in support/checksum.c.</summary>
internal static class Checksum
{
    const ulong OddMultiplier = 0x9E3779B97F4A7C15;

    internal static ulong Of(StringBuilder text) => Of(Encoding.UTF8.GetBytes(text.ToString()));

    // It reads a whole assembly before the first launch.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal static ulong Of(ReadOnlySpan<byte> bytes)
    {
        ulong sum = Mix(0, (ulong)bytes.Length);
        ReadOnlySpan<ulong> words = MemoryMarshal.Cast<byte, ulong>(bytes);
        foreach (ulong word in words) sum = Mix(sum, word);
        foreach (byte rest in bytes[(words.Length * sizeof(ulong))..]) sum = Mix(sum, rest);
        return sum;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static ulong Mix(ulong sum, ulong word)
    {
        sum = (sum ^ word) * OddMultiplier;
        return sum ^ (sum >> 32);
    }
}
