using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// HybRandom is Philox4x32-10, gives a kernel the host's numbers, and has the distributions that it promises.
public class RandomStreams : Case
{
    public record struct Draw(uint Bits, ulong LongBits, int Die, int Large, float Single, double Double);

    // Without rejection, every third number of this range would be rarer than the others.
    const int Large = 3 << 29;

    [EntryPoint]
    public static void Block(ulong seed, ulong stream, ulong block, [Out] uint[] words)
    {
        HybRandom random = new(seed, stream, block);
        for (int i = 0; i < words.Length; i++) words[i] = random.NextUInt32();
    }

    [EntryPoint]
    public static void Sample([Out] Draw[] draws, [Out] float[] singles, [Out] double[] doubles) =>
        Parallel.For(0, draws.Length, i =>
        {
            HybRandom random = new(2024, (ulong)i);
            draws[i] = new(random.NextUInt32(), random.NextUInt64(), random.Next(6), random.Next(Large),
                random.NextSingle(), random.NextDouble());
            singles[i] = random.NextNormalSingle();
            doubles[i] = random.NextNormalDouble();
        });

    [EntryPoint]
    public static void Choose(int count, int[] result) => result[0] = new HybRandom(1, 1).Next(count);

    public override void Check(HybRunner runner)
    {
        CheckKnownAnswers(Block);
        CheckKnownAnswers(runner.Bind(Block));

        const int Count = 60_000;
        Draw[] want = new Draw[Count], draws = new Draw[Count];
        float[] wantSingles = new float[Count], singles = new float[Count];
        double[] wantDoubles = new double[Count], doubles = new double[Count];
        Sample(want, wantSingles, wantDoubles);
        runner.Bind(Sample)(draws, singles, doubles);
        Expect.Same(want, draws, "draws");
        Expect.Close(wantSingles, singles, 1e-5, "normal floats");
        Expect.Close(wantDoubles, doubles, 1e-13, "normal doubles");

        Expect.True(draws.All(draw => draw is { Die: >= 0 and < 6, Single: >= 0 and < 1, Double: >= 0 and < 1 }),
            "ranges");
        for (int face = 0; face < 6; face++)
            Near(1 / 6.0, draws.Average(draw => draw.Die == face ? 1 : 0), "a die's face");
        Near(1 / 3.0, draws.Average(draw => draw.Large % 3 == 2 ? 1 : 0), "a large range");
        Near(0.5, draws.Average(draw => draw.Single), "mean of floats");
        Near(0.5, draws.Average(draw => draw.Double), "mean of doubles");
        foreach (double[] normal in new[] { doubles, Array.ConvertAll(singles, x => (double)x) })
        {
            Near(0.5, normal.Average(x => x > 0 ? 1 : 0), "positive normals");
            Near(0.6827, normal.Average(x => Math.Abs(x) < 1 ? 1 : 0), "normals within one deviation");
            Near(0.9545, normal.Average(x => Math.Abs(x) < 2 ? 1 : 0), "normals within two deviations");
        }

        try
        {
            runner.Bind(Choose)(0, new int[1]);
            throw new Mismatch("Next(0) did not throw");
        }
        catch (ArgumentOutOfRangeException) { }
    }

    // Four standard errors, at the most.
    static void Near(double want, double got, string what) => Expect.Close([want], new[] { got }, 0.008, what);

    // The known answers that Philox's authors publish with their library, Random123.
    static void CheckKnownAnswers(Action<ulong, ulong, ulong, uint[]> block)
    {
        uint[] Words(ulong seed, ulong stream, ulong start, int count = 4)
        {
            uint[] words = new uint[count];
            block(seed, stream, start, words);
            return words;
        }

        Expect.Same<uint>([0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8], Words(0, 0, 0), "zeros");
        Expect.Same<uint>([0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD], Words(~0UL, ~0UL, ~0UL), "ones");
        Expect.Same<uint>([0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1],
            Words(0x299F31D0_A4093822, 0x03707344_13198A2E, 0x85A308D3_243F6A88), "digits of pi");
        Expect.Same(Words(7, 8, 1UL << 32), Words(7, 8, uint.MaxValue, 8)[4..], "the next block");
    }
}
