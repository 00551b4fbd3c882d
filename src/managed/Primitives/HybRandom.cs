using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Random numbers from Philox4x32-10, which computes each block of four from a counter. Making a generator costs
/// nothing, so give each index of a parallel loop a stream of its own: results then depend on neither the shape nor the
/// flavor. It is not for secrets. As with any struct, a copy repeats the numbers; pass it by <c>ref</c>.
/// </summary>
/// <param name="seed">Philox's key.</param>
/// <param name="stream">The upper half of its counter. Streams of one seed never overlap.</param>
/// <param name="block">The lower half: the stream starts this many blocks of four 32-bit numbers in.</param>
public struct HybRandom(ulong seed, ulong stream, ulong block = 0)
{
    const uint FirstMultiplier = 0xD2511F53, SecondMultiplier = 0xCD9E8D57;
    const uint FirstKeyStep = 0x9E3779B9, SecondKeyStep = 0xBB67AE85;
    const int Rounds = 10;

    readonly ulong key = seed, stream = stream;
    ulong block = block;

    // The rest of the present block. They move up one by one, since an index would take them out of registers.
    uint first, second, third, fourth;
    int left;

    /// <summary>32 random bits.</summary>
    public uint NextUInt32()
    {
        if (left == 0) Refill();
        left--;
        uint result = first;
        (first, second, third) = (second, third, fourth);
        return result;
    }

    /// <summary>64 random bits: two numbers, the first as the lower half.</summary>
    public ulong NextUInt64() => NextUInt32() | (ulong)NextUInt32() << 32;

    /// <summary>From 0 up to but not including <paramref name="count"/>, each equally likely.</summary>
    public int Next(int count)
    {
        if (count <= 0) throw new ArgumentOutOfRangeException(nameof(count));
        // The upper half of the product is the result. Dropping 2^32 % count of the products evens out its odds.
        while (true)
        {
            ulong product = (ulong)NextUInt32() * (uint)count;
            if ((uint)product >= (uint)count || (uint)product >= (uint)-count % (uint)count)
                return (int)(product >> 32);
        }
    }

    /// <summary>A multiple of 2^-24 from 0 up to but not including 1.</summary>
    public float NextSingle() => (NextUInt32() >> 8) * (1f / (1 << 24));

    /// <summary>A multiple of 2^-53 from 0 up to but not including 1.</summary>
    public double NextDouble() => (NextUInt64() >> 11) * (1.0 / (1L << 53));

    /// <summary>Normally distributed, with mean 0 and variance 1. Its last bits depend on the flavor.</summary>
    public float NextNormalSingle() =>
        MathF.Sqrt(-2 * MathF.Log(1 - NextSingle())) * MathF.Cos(MathF.Tau * NextSingle());

    /// <inheritdoc cref="NextNormalSingle"/>
    public double NextNormalDouble() => Math.Sqrt(-2 * Math.Log(1 - NextDouble())) * Math.Cos(Math.Tau * NextDouble());

    void Refill()
    {
        uint a = (uint)block, b = (uint)(block >> 32), c = (uint)stream, d = (uint)(stream >> 32);
        uint firstKey = (uint)key, secondKey = (uint)(key >> 32);
        for (int round = 0; round < Rounds; round++)
        {
            ulong low = (ulong)FirstMultiplier * a, high = (ulong)SecondMultiplier * c;
            (a, b) = ((uint)(high >> 32) ^ b ^ firstKey, (uint)high);
            (c, d) = ((uint)(low >> 32) ^ d ^ secondKey, (uint)low);
            firstKey += FirstKeyStep;
            secondKey += SecondKeyStep;
        }
        (first, second, third, fourth, left) = (a, b, c, d, 4);
        block++;
    }
}
