using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Locals that C# lets a method read before it writes them are zeros at each call, also where it is inlined in a loop.
public unsafe class FreshLocals : Case
{
    struct Bins
    {
        public fixed int Counts[4];
    }

    static int Tally(int value)
    {
        Bins bins;
        if (value < 0) bins = default;
        bins.Counts[value & 3] += value;
        return bins.Counts[0] + bins.Counts[1] + bins.Counts[2] + bins.Counts[3];
    }

    static void Spread(int[] sums, int value)
    {
        int total;
        int* place = &total;
        place[value >> 8] += value;
        int step = *place;
        Parallel.For(0, sums.Length, i => sums[i] += step);
    }

    [EntryPoint]
    public static void InLoop(int[] sums, int rounds) => Parallel.For(0, sums.Length, i =>
    {
        for (int round = 0; round < rounds; round++) sums[i] += Tally(i + round);
    });

    [EntryPoint]
    public static void AroundLoop(int[] sums, int rounds)
    {
        for (int round = 0; round < rounds; round++) Spread(sums, round);
    }

    public override void Check(HybRunner runner)
    {
        int[] sums = new int[3];
        runner.Bind(InLoop)(sums, 6);
        Expect.Same([15, 21, 27], sums, "in a loop");
        runner.Bind(AroundLoop)(sums, 5);
        Expect.Same([25, 31, 37], sums, "around a loop");
    }
}
