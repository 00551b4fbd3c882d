using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Heap memory is given back when nothing can reach it any more, and not before.
public class HeapLifetimes : Case
{
    public sealed class Total
    {
        public long Value;
    }

    static readonly List<int> Notes = [];

    [EntryPoint]
    public static void AcrossLoops(int[] results)
    {
        var lists = new List<int>[results.Length];
        var words = new int[results.Length][];
        Parallel.For(0, lists.Length, i => lists[i] = []);
        Parallel.For(0, lists.Length, i => lists[i].Add(i));
        Parallel.For(0, lists.Length, i => words[i] = (int[])(object)new uint[] { (uint)i, 5 });
        Parallel.For(0, lists.Length, i => results[i] = lists[i][0] * 1000 + words[i][0]);
    }

    static void Note(int value) => Notes.Add(value);

    [EntryPoint]
    public static void ThroughStatic(int[] results)
    {
        Note(7);
        int[] other = new int[results.Length];
        Array.Fill(other, 99);
        results[0] = Notes[0] + other[1];
        Notes.Clear();
        Notes.Capacity = 0;
    }

    static void UseScratch(Total total, int size)
    {
        Span<int> scratch = stackalloc int[size];
        scratch[^1] = size;
        total.Value += scratch[size - 1];
    }

    [EntryPoint]
    public static void ManyCalls(Total total, int size)
    {
        for (int call = 0; call < 20_000; call++) UseScratch(total, size);
    }

    public override void Check(HybRunner runner)
    {
        int[] want = new int[64], got = new int[64];
        AcrossLoops(want);
        runner.Bind(AcrossLoops)(got);
        Expect.Same(want, got, "across loops");
        runner.Bind(ThroughStatic)(got);
        Expect.Same(106, got[0], "through a static");
        var total = new Total();
        runner.Bind(ManyCalls)(total, 4096);
        Expect.Same(20_000L * 4096, total.Value, "stackalloc in a loop");
    }
}
