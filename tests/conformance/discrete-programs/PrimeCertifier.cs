// Miller-Rabin on 128-bit products, with modular inverses in BigInteger.
using System;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class PrimeCertifier : Case
{
    readonly record struct Residue(ulong Value, ulong Modulus) : IMultiplyOperators<Residue, Residue, Residue>
    {
        public static Residue operator *(Residue a, Residue b) =>
            a with { Value = (ulong)((UInt128)a.Value * b.Value % a.Modulus) };
    }

    static ReadOnlySpan<ulong> Witnesses => [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

    static T Power<T, TExponent>(T x, TExponent exponent, T one)
        where T : IMultiplyOperators<T, T, T> where TExponent : IBinaryInteger<TExponent>
    {
        for (; !TExponent.IsZero(exponent); exponent >>>= 1, x *= x)
            if (TExponent.IsOddInteger(exponent)) one *= x;
        return one;
    }

    static bool IsPrime(ulong n)
    {
        if (n < 38) return Witnesses.Contains(n);
        int twos = (int)ulong.TrailingZeroCount(n - 1);
        Residue one = new(1, n), minusOne = new(n - 1, n);
        foreach (ulong witness in Witnesses)
        {
            Residue x = Power(new Residue(witness, n), (n - 1) >> twos, one);
            if (x == one) continue;
            for (int i = 1; i < twos && x != minusOne; i++) x *= x;
            if (x != minusOne) return false;
        }
        return true;
    }

    [EntryPoint]
    public static void NextPrimes(ulong[] numbers) => Parallel.For(0, numbers.Length, i =>
    {
        while (!IsPrime(numbers[i])) checked { numbers[i]++; }
    });

    [EntryPoint]
    public static void Invert(ulong[] primes, Int128[] inverses) => Parallel.For(0, primes.Length, i =>
    {
        BigInteger mersenne = (BigInteger.One << 127) - 1;
        inverses[i] = (Int128)BigInteger.ModPow(primes[i], mersenne - 2, mersenne);
    });

    public override void Check(HybRunner runner)
    {
        ulong[] want = [.. Enumerable.Range(1, 20).Select(k => 1UL << 3 * k)], got = [.. want];
        NextPrimes(want);
        runner.Bind(NextPrimes)(got);
        Expect.Same(want, got, "primes");
        Int128[] wantInverses = new Int128[20], gotInverses = new Int128[20];
        Invert(want, wantInverses);
        runner.Bind(Invert)(got, gotInverses);
        Expect.Same(wantInverses, gotInverses, "inverses");
    }
}
