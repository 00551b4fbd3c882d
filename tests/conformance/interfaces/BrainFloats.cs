using System;
using System.Globalization;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class BrainFloats : Case
{
    const int Finite = 0x7F80, Forms = 8;

    static BFloat16 Of(int bits) => BFloat16.FromBits((ushort)bits);

    static T Polynomial<T>(T x, T y) where T : IFloatingPointIeee754<T> =>
        T.Max(T.Sqrt(T.Abs(x)), y) + x * y / T.CreateChecked(3) - (x < y ? T.One : T.BitIncrement(y));

    // Around the middle between each positive value and the next, which for the last is 2^128.
    [EntryPoint]
    static void Round(BFloat16[] results) => Parallel.For(0, Finite, i =>
    {
        float middle = BitConverter.Int32BitsToSingle(i << 16 | 0x8000);
        results[Forms * i] = (BFloat16)middle;
        results[Forms * i + 1] = (BFloat16)MathF.BitIncrement(middle);
        results[Forms * i + 2] = (BFloat16)(-MathF.BitDecrement(middle));
        results[Forms * i + 3] = (BFloat16)(double)middle;
        results[Forms * i + 4] = (BFloat16)Math.BitIncrement(middle);
        results[Forms * i + 5] = (BFloat16)(-Math.BitDecrement(middle));
        if (middle is < 512 or > 9e18f) return;
        results[Forms * i + 6] = (BFloat16)((ulong)middle + 1);
        results[Forms * i + 7] = (BFloat16)(1 - (long)middle);
    });

    [EntryPoint]
    static void Compute(BFloat16[] x, BFloat16[] y, BFloat16[] results) =>
        Parallel.For(0, x.Length, i => results[i] = Polynomial(x[i], y[i]));

    public override void Check(HybRunner runner)
    {
        BFloat16[] rounded = new BFloat16[Forms * Finite], inDotNet = new BFloat16[Forms * Finite];
        runner.Bind(Round)(rounded);
        Round(inDotNet);
        int[] want = [.. Enumerable.Range(0, Finite).SelectMany(i => new[]
        {
            i + i % 2, i + 1, i + 0x8000, i + i % 2, i + 1, i + 0x8000,
            (float)Of(i) is < 512 or > 8.99e18f ? 0 : i + 1, (float)Of(i) is < 512 or > 8.99e18f ? 0 : i + 0x8000,
        })];
        Expect.Same(want, Bits(inDotNet), "rounded in .NET");
        Expect.Same(want, Bits(rounded), "rounded in a kernel");

        BFloat16[] x = [.. Enumerable.Range(0, 1 << 16).Select(Of)];
        BFloat16[] y = [.. Enumerable.Range(0, 1 << 16).Select(i => Of(i * 251))], results = new BFloat16[x.Length];
        runner.Bind(Compute)(x, y, results);
        Expect.Same(Bits([.. x.Zip(y, Polynomial)]), Bits(results), "arithmetic, with the bits of NaNs");
        CheckOnHost(x);
    }

    static int[] Bits(BFloat16[] values) => Array.ConvertAll(values, value => (int)value.ToBits());

    static void CheckOnHost(BFloat16[] all)
    {
        CultureInfo plain = CultureInfo.InvariantCulture;
        Expect.Same(all, Array.ConvertAll(all, value => BFloat16.Parse(value.ToString(plain), plain)), "text and back");
        Expect.Same("0.1 3.14 -0 3.39E+38 9E-41 0.10010 NaN", string.Create(plain,
            $"{(BFloat16)0.1} {BFloat16.Pi} {BFloat16.NegativeZero} {BFloat16.MaxValue} {BFloat16.Epsilon} {(BFloat16)0.1:F5} {BFloat16.NaN}"));
        Expect.True(!BFloat16.TryParse("one", out _), "a word is no number");
        Expect.Same([(BFloat16)Math.E, (BFloat16)Math.PI, (BFloat16)Math.Tau], [BFloat16.E, BFloat16.Pi, BFloat16.Tau]);
        Expect.Same((BFloat16)Math.ScaleB(129, 100), BFloat16.CreateChecked(((Int128)257 << 99) + 1), "128 bits");
        Expect.Same(byte.MaxValue, byte.CreateSaturating((BFloat16)300), "saturated");
        Expect.Throws<OverflowException>(() => _ = checked((int)BFloat16.MaxValue));
        Expect.True(BFloat16.NaN.Equals(Of(0x7F81)) && BFloat16.NaN.GetHashCode() == Of(0x7F81).GetHashCode()
            && BFloat16.Zero.GetHashCode() == BFloat16.NegativeZero.GetHashCode(), "equal values hash alike");
    }
}
