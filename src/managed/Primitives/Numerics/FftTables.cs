using System;
using System.Collections.Generic;
using System.Numerics;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The tables of the lengths that were used lately. Those that it drops are left to the collector.</summary>
internal static class KeptFftTables
{
    const int MostTables = 64;
    const long MostBytes = 256 << 20;

    static readonly Dictionary<(Type, int), object> Kept = [];
    static long bytes;

    internal static T? Find<T>(int length) where T : class
    {
        lock (Kept) return (T?)Kept.GetValueOrDefault((typeof(T), length));
    }

    internal static void Add<T>(int length, T tables, long size) where T : class
    {
        lock (Kept)
        {
            if (Kept.Count == MostTables || bytes + size > MostBytes) Clear();
            if (Kept.TryAdd((typeof(T), length), tables)) bytes += size;
        }
    }

    internal static void Clear()
    {
        lock (Kept)
        {
            Kept.Clear();
            bytes = 0;
        }
    }
}

/// <summary>What the C# kernels need for a length. The host computes it, so that every flavor gets the same bits.</summary>
internal sealed class FftTables<TComplex, TReal>
    where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal>
{
    const int LongestChirp = 1 << 29;

    FftTables(int length)
    {
        FftPass<TReal> pass = new(length, 1, -TReal.One, TReal.One);
        while (pass.Radix > 1) pass = pass.Next;
        if (pass.Stride == length)
        {
            Roots = Resident(Turns(length, i => 2.0 * i / length));
            return;
        }
        if (length > LongestChirp)
            throw new ArgumentException($"A length with a large prime factor may be up to {LongestChirp}, not {length}.");
        int padded = (int)BitOperations.RoundUpToPowerOf2(2 * (uint)length - 1);
        TComplex[] roots = Turns(padded, i => 2.0 * i / padded), values = new TComplex[padded], next = new TComplex[padded];
        TComplex[] chirp = Turns(length, i => (double)(i * i % (2L * length)) / length);
        for (int i = 0; i < length; i++)
        {
            OneComplex<TComplex, TReal> turn = new(chirp[i]);
            values[i] = values[(padded - i) % padded] = new OneComplex<TComplex, TReal>(turn.Real, -turn.Imaginary).Value;
        }
        for (pass = new(padded, 1, -TReal.One, TReal.One); pass.Radix > 1; pass = pass.Next, (values, next) = (next, values))
            Butterflies<TComplex, TReal>.Run(pass, ref values[0], ref next[0], ref roots[0], 0, pass.Count);
        (Roots, Chirp, Spectrum) = (Resident(roots), Resident(chirp), Resident(values));
    }

    /// <summary>All the roots of unity for the passes, whose length is a power of two if there is a chirp.</summary>
    internal ResidentArrayGeneric<TComplex> Roots { get; }

    /// <summary>exp(i pi k² / length). Null if the length has only small factors.</summary>
    internal ResidentArrayGeneric<TComplex>? Chirp { get; }

    /// <summary>The transform of the chirp's conjugate, for negative k too.</summary>
    internal ResidentArrayGeneric<TComplex>? Spectrum { get; }

    internal static FftTables<TComplex, TReal> Of(int length)
    {
        if (KeptFftTables.Find<FftTables<TComplex, TReal>>(length) is { } known) return known;
        FftTables<TComplex, TReal> tables = new(length);
        KeptFftTables.Add(length, tables, tables.Roots.Size + (tables.Chirp?.Size + tables.Spectrum?.Size ?? 0));
        return tables;
    }

    static TComplex[] Turns(int count, Func<long, double> halfTurns)
    {
        var table = new TComplex[count];
        Parallel.For(0, count, i =>
        {
            var (sine, cosine) = double.SinCosPi(halfTurns(i));
            table[i] = new OneComplex<TComplex, TReal>(TReal.CreateTruncating(cosine), TReal.CreateTruncating(sine)).Value;
        });
        return table;
    }

    static ResidentArrayGeneric<TComplex> Resident(TComplex[] values) => new(values);
}
