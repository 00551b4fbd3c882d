using System;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// One pass of Stockham's transform, which needs no reordering. Before it, a row holds <see cref="Stride"/> interleaved
/// sequences that are yet to be transformed. It splits each into <see cref="Radix"/> shorter ones.
/// </summary>
internal readonly struct FftPass<TReal> where TReal : unmanaged, IFloatingPointIeee754<TReal>
{
    /// <summary>A butterfly's cost grows with the square of its radix, so a larger prime is better done otherwise.</summary>
    internal const int LargestRadix = 61;

    internal readonly int Length, Stride, Radix;

    /// <summary>Of the butterflies.</summary>
    internal readonly int Count;

    /// <summary>Of the exponent.</summary>
    internal readonly TReal Sign;

    /// <summary>Only the last pass applies it.</summary>
    internal readonly TReal Scale;

    internal FftPass(int length, int stride, TReal sign, TReal scale)
        : this(length, stride, RadixOf(length / stride), sign, scale) { }

    FftPass(int length, int stride, int radix, TReal sign, TReal scale) =>
        (Length, Stride, Radix, Count, Sign, Scale) = (length, stride, radix, length / radix, sign, scale);

    internal bool IsLast => Stride == Count;

    /// <summary>After the last come passes with a radix of 1, which copy.</summary>
    internal FftPass<TReal> Next => new(Length, Stride * Radix, Sign, Scale);

    internal FftPass<TReal> Unscaled => new(Length, Stride, Radix, Sign, TReal.One);

    /// <summary>Also 1 if the length has no small factor.</summary>
    static int RadixOf(int length)
    {
        if (length % 2 == 0) return length % 8 == 0 ? 8 : length % 4 == 0 ? 4 : 2;
        for (int radix = 3; radix <= Math.Min(length, LargestRadix); radix += 2)
        {
            if (length % radix == 0) return radix;
        }
        return 1;
    }
}

/// <summary>A pass on the CPU.</summary>
internal static class Butterflies<TComplex, TReal>
    where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal>
{
    /// <summary>Runs a range of a row's butterflies, as many as it can in vectors.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    internal static void Run(FftPass<TReal> pass, ref TComplex source, ref TComplex target, ref TComplex roots, int start,
        int end)
    {
        int width = ComplexVector<TComplex, TReal>.Count;
        for (int index = start, group = start / pass.Stride; index < end; group++)
        {
            int groupEnd = Math.Min(end, (group + 1) * pass.Stride);
            for (; index <= groupEnd - width; index += width)
                new Butterfly<ComplexVector<TComplex, TReal>, TComplex, TReal>(pass, ref source, ref target, ref roots, index, group).Run(pass.Radix);
            for (; index < groupEnd; index++)
                new Butterfly<OneComplex<TComplex, TReal>, TComplex, TReal>(pass, ref source, ref target, ref roots, index, group).Run(pass.Radix);
        }
    }
}

/// <summary>A short transform of values that lie far apart, whose results are then turned by roots of unity.</summary>
internal readonly ref struct Butterfly<TValue, TComplex, TReal> where TValue : struct, IComplexes<TValue, TComplex, TReal>
    where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal>
{
    const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

    readonly ref TComplex source, target, roots;
    readonly FftPass<TReal> pass;
    readonly int turn;

    /// <summary>The group is the index over the stride. The rows and the roots have the pass's length.</summary>
    [MethodImpl(Inline)]
    internal Butterfly(FftPass<TReal> pass, ref TComplex source, ref TComplex target, ref TComplex roots, int index,
        int group)
    {
        (this.pass, turn) = (pass, group * pass.Stride);
        this.source = ref Unsafe.Add(ref source, index);
        this.target = ref Unsafe.Add(ref target, index + turn * (pass.Radix - 1));
        this.roots = ref roots;
    }

    [MethodImpl(Inline)]
    internal void Run(int radix)
    {
        if (radix == 8) Eight();
        else if (radix == 4) Four(In(0), In(1), In(2), In(3), 0, 1);
        else if (radix == 2) Two(In(0), In(1), 0, 1);
        else Odd(radix);
    }

    [MethodImpl(Inline)]
    TValue In(int number) => TValue.Load(ref Unsafe.Add(ref source, number * pass.Count));

    [MethodImpl(Inline)]
    OneComplex<TComplex, TReal> Root(int power) => new(Unsafe.Add(ref roots, power));

    [MethodImpl(Inline)]
    void Out(int number, TValue value)
    {
        if (pass.IsLast) value *= pass.Scale;
        else if (number > 0)
        {
            OneComplex<TComplex, TReal> root = Root(number * turn);
            value = value * root.Real + value.TimesImaginary(pass.Sign * root.Imaginary);
        }
        value.Store(ref Unsafe.Add(ref target, number * pass.Stride));
    }

    // These give the results numbered first, first + step, and so on.
    [MethodImpl(Inline)]
    void Two(TValue a, TValue b, int first, int step)
    {
        Out(first, a + b);
        Out(first + step, a - b);
    }

    [MethodImpl(Inline)]
    void Four(TValue a, TValue b, TValue c, TValue d, int first, int step)
    {
        Two(a + c, b + d, first, 2 * step);
        Two(a - c, (b - d).TimesImaginary(pass.Sign), first + step, 2 * step);
    }

    [MethodImpl(Inline)]
    void Eight()
    {
        TValue a = In(0), b = In(1), c = In(2), d = In(3), e = In(4), f = In(5), g = In(6), h = In(7);
        TReal diagonal = TReal.CreateTruncating(0.7071067811865476), sign = pass.Sign;
        Four(a + e, b + f, c + g, d + h, 0, 2);
        (b, d) = (b - f, d - h);
        Four(a - e, (b.TimesImaginary(sign) + b) * diagonal, (c - g).TimesImaginary(sign),
            (d.TimesImaginary(sign) - d) * diagonal, 1, 2);
    }

    // Values, and results, that are as far from either end share their cosines and sines.
    [MethodImpl(Inline)]
    void Odd(int radix)
    {
        TValue total = In(0);
        for (int k = 1; k <= radix / 2; k++) total += In(k) + In(radix - k);
        Out(0, total);
        for (int number = 1; number <= radix / 2; number++)
        {
            TValue even = In(0), odd = default;
            for (int k = 1, power = number; k <= radix / 2; k++, power += power + number < radix ? number : number - radix)
            {
                OneComplex<TComplex, TReal> root = Root(power * pass.Count);
                TValue left = In(k), right = In(radix - k);
                even += (left + right) * root.Real;
                odd += (left - right) * root.Imaginary;
            }
            odd = odd.TimesImaginary(pass.Sign);
            Out(number, even + odd);
            Out(radix - number, even - odd);
        }
    }
}
