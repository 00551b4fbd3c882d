using static System.Numerics.BitOperations;
using Hybridizer.Runtime.CUDAImports;

/// <summary>SHA-256 of many messages of one block each.</summary>
public sealed class Sha256 : Workload
{
    const int BlockWords = 16, DigestWords = 8, Rounds = 64;

    static readonly uint[] Constants = RootsOfPrimes(Rounds, Math.Cbrt);
    static readonly uint[] Initial = RootsOfPrimes(DigestWords, Math.Sqrt);

    [EntryPoint]
    public static void Run(int count, uint[] blocks, uint[] digests) => Parallel.For(0, count, message =>
    {
        Span<uint> w = stackalloc uint[Rounds];
        for (int t = 0; t < BlockWords; t++) w[t] = blocks[message * BlockWords + t];
        for (int t = BlockWords; t < Rounds; t++)
        {
            w[t] = w[t - 16] + (RotateRight(w[t - 15], 7) ^ RotateRight(w[t - 15], 18) ^ w[t - 15] >> 3) +
                w[t - 7] + (RotateRight(w[t - 2], 17) ^ RotateRight(w[t - 2], 19) ^ w[t - 2] >> 10);
        }
        uint a = Initial[0], b = Initial[1], c = Initial[2], d = Initial[3];
        uint e = Initial[4], f = Initial[5], g = Initial[6], h = Initial[7];
        for (int t = 0; t < Rounds; t++)
        {
            uint first = h + (RotateRight(e, 6) ^ RotateRight(e, 11) ^ RotateRight(e, 25)) + (e & f ^ ~e & g) +
                Constants[t] + w[t];
            uint second = (RotateRight(a, 2) ^ RotateRight(a, 13) ^ RotateRight(a, 22)) + (a & b ^ a & c ^ b & c);
            (h, g, f, e, d, c, b, a) = (g, f, e, d + first, c, b, a, first + second);
        }
        ReadOnlySpan<uint> state = [a, b, c, d, e, f, g, h];
        for (int t = 0; t < DigestWords; t++) digests[message * DigestWords + t] = Initial[t] + state[t];
    });

    public override Sizes Sizes => new(1 << 22, 1021);

    public override Rival[] Rivals => [new(Role.Port, "sha256"), new(Role.ByHand, "sha256_unrolled")];

    public override Data[] Make(int count)
    {
        // The first message is "abc", with its padding and its length in bits.
        uint[] abc = [0x61626380, .. new uint[BlockWords - 2], 24];
        return
        [
            Data.Input(count * BlockWords, i => i < BlockWords ? abc[i] : Data.Noise(i, 1)),
            Data.Output<uint>(count * DigestWords), Data.Input<uint>([.. Constants, .. Initial]),
        ];
    }

    public override void Reference(int count, Data[] data)
    {
        base.Reference(count, data);
        if (data[1].As<uint>() is not [0xBA7816BF, 0x8F01CFEA, ..])
            throw new InvalidDataException("The digest of 'abc' is not the standard's");
    }

    /// <summary>The first 32 bits after the point.</summary>
    static uint[] RootsOfPrimes(int count, Func<double, double> root) =>
    [
        .. Enumerable.Range(2, int.MaxValue - 2).Where(n => Enumerable.Range(2, n - 2).All(factor => n % factor != 0))
            .Take(count).Select(prime => (uint)Math.ScaleB(root(prime) % 1, 32)),
    ];
}
