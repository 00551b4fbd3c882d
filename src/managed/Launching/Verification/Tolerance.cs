using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>How far apart two floating-point values may be. Either bound lets them pass.</summary>
/// <param name="Ulps">In steps from one value of the type to the next.</param>
/// <param name="Relative">As a share of the reference's value, or of 1 if that is smaller.</param>
internal readonly record struct Tolerance(double Ulps, double Relative)
{
    internal bool Admits(Distance distance) => distance.Ulps <= Ulps || (Relative > 0 && distance.Relative <= Relative);
}

/// <summary>Between a value of a launch and that of its reference, in the terms of <see cref="Tolerance"/>.</summary>
internal readonly record struct Distance(ulong Ulps, double Relative)
{
    /// <summary>Null unless both are finite floating-point values.</summary>
    internal static Distance? Between(Type type, ref byte launch, ref byte reference)
    {
        if (Read(type, ref launch) is not var (got, gotRank) || Read(type, ref reference) is not var (want, wantRank)
            || !double.IsFinite(got) || !double.IsFinite(want))
            return null;
        return new Distance((ulong)Int128.Abs((Int128)gotRank - wantRank),
            Math.Abs(got - want) / Math.Max(1, Math.Abs(want)));
    }

    /// <summary>Processors differ in which NaN they make.</summary>
    internal static bool AreBothNaN(Type type, ref byte launch, ref byte reference) =>
        Read(type, ref launch) is (double.NaN, _) && Read(type, ref reference) is (double.NaN, _);

    // The rank numbers the values of the type in order. -0 has one of its own.
    static (double Value, long Rank)? Read(Type type, ref byte bytes)
    {
        if (type == typeof(double))
            return (Unsafe.ReadUnaligned<double>(ref bytes),
                Rank(Unsafe.ReadUnaligned<long>(ref bytes), long.MaxValue));
        if (type == typeof(float))
            return (Unsafe.ReadUnaligned<float>(ref bytes), Rank(Unsafe.ReadUnaligned<int>(ref bytes), int.MaxValue));
        if (type == typeof(BFloat16))
            return ((double)Unsafe.ReadUnaligned<BFloat16>(ref bytes),
                Rank(Unsafe.ReadUnaligned<short>(ref bytes), 0x7FFF));
        if (type != typeof(Half) && type != typeof(half)) return null;
        return ((double)Unsafe.ReadUnaligned<Half>(ref bytes), Rank(Unsafe.ReadUnaligned<short>(ref bytes), 0x7FFF));
    }

    static long Rank(long bits, long magnitude) => bits < 0 ? bits ^ magnitude : bits;
}
