using System;
using System.Collections.Generic;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Statics through which a kernel gets this process's invariant casing. That comes from the system's ICU, or in
/// globalization-invariant mode from .NET's own tables, and no two versions of either quite agree.
/// </summary>
internal static class KernelCasing
{
    // Only the first two planes have letters with case.
    const int CodePoints = 0x20000, BlockLength = 64;

    internal static class Upper
    {
        internal static readonly ushort[] Table = Tabulate(Rune.ToUpperInvariant);
    }

    internal static class Lower
    {
        internal static readonly ushort[] Table = Tabulate(Rune.ToLowerInvariant);
    }

    internal static class Ordinal
    {
        // Comparisons leave out some pairs that casing has.
        internal static readonly ushort[] Table = Tabulate(rune =>
            Rune.ToUpperInvariant(rune) is var upper && upper != rune
                && upper.ToString().Equals(rune.ToString(), StringComparison.OrdinalIgnoreCase) ? upper : rune);
    }

    /// <summary>No mapping leaves its plane.</summary>
    internal static int Map(ushort[] table, int code) =>
        code < CodePoints ? code ^ table[table[code / BlockLength] + code % BlockLength] : code;

    // Where each block of code points starts, and then the blocks: for each code point, the bits that its mapping
    // changes. All blocks without case share the first.
    static ushort[] Tabulate(Func<Rune, Rune> map)
    {
        const int Blocks = CodePoints / BlockLength;
        var table = new List<ushort>(new ushort[Blocks + BlockLength]);
        Span<ushort> changes = stackalloc ushort[BlockLength];
        for (int block = 0; block < Blocks; block++)
        {
            for (int i = 0, code = block * BlockLength; i < BlockLength; i++, code++)
                changes[i] = (ushort)(Rune.IsValid(code) ? code ^ map(new Rune(code)).Value : 0);
            bool hasCase = changes.ContainsAnyExcept((ushort)0);
            table[block] = (ushort)(hasCase ? table.Count : Blocks);
            if (hasCase) table.AddRange(changes);
        }
        return [.. table];
    }
}
