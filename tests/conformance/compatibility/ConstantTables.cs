using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// An array in constant memory has the values of each launch, whatever its length and whoever else launches or writes.
public class ConstantTables : Case
{
    [HybridConstant(ConstantLocation.ConstantMemory, MaxSize = 64, Symbol = "filter taps")]
    static int[] taps = [];

    [ConstantMemory]
    static float2[,] Grid { get; } = { { new(1, 2), new(3, 4) }, { new(5, 6), new(7, 8) } };

    [HybridConstant(Location = ConstantLocation.ConstantMemory)]
    static readonly double[] TooLarge = new double[10000];

    [EntryPoint]
    public static void Read(int[] results) => Parallel.For(0, results.Length, i => results[i] = taps[i]);

    [EntryPoint]
    public static void ReadOthers(double[] results) =>
        Parallel.For(0, 4, i => results[i] = Grid[i / 2, i % 2].y + TooLarge[^(i + 1)]);

    [EntryPoint]
    public static void WriteThenRead(int[] target, out int result)
    {
        target[0] = 99;
        result = taps[0];
    }

    [EntryPoint]
    public static void WriteInputThenRead([In] int[] target, out int result)
    {
        target[0] = 77;
        result = taps[0];
    }

    // Runs for long enough that other threads change the table meanwhile.
    [EntryPoint]
    public static void Compare(int rounds, out int first, out int differences)
    {
        (first, differences) = (taps[0], 0);
        int seen = first, count = 0;
        for (int round = 0; round < rounds; round++) count += taps[round * 7 % 64] != seen ? 1 : 0;
        differences = count;
    }

    public override void Check(HybRunner runner)
    {
        foreach (int length in new[] { 3, 64, 65, 20000, 2 })
        {
            taps = [.. Enumerable.Range(length, length)];
            int[] results = new int[length];
            for (int round = 0; round < 3; round++)
            {
                taps[^1] += round / 2;
                runner.Bind(Read)(results);
                Expect.Same(taps, results, $"{length} taps");
            }
        }
        ClearErrors.Throws<IndexOutOfRangeException>(() => runner.Bind(Read)(new int[3]), "ConstantTables.cs");

        var sums = new double[4];
        TooLarge[^2] = 0.5;
        runner.Bind(ReadOthers)(sums);
        Expect.Same([2, 4.5, 6, 8], sums, "structs, and an array above 64 KiB");

        runner.Bind(WriteThenRead)(taps, out int result);
        Expect.Same(99, result, "written through a parameter");
        runner.Bind(WriteInputThenRead)(taps, out result);
        Expect.Same(77, result, "written through an [In] parameter");

        Parallel.For(1, 41, new ParallelOptions { MaxDegreeOfParallelism = 4 }, value =>
        {
            taps = [.. Enumerable.Repeat(value, 64)];
            runner.Bind(Compare)(20000, out int first, out int differences);
            Expect.Same((true, 0), (first is >= 1 and <= 40, differences), "launches from several threads");
        });
    }
}
