using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Launches from several threads lose no update of a field, a static or a small array, however each reaches it.
public class FieldsAcrossLaunches : Case
{
    const int Rounds = 100, Steps = 2000;

    public sealed class Counter
    {
        public long Hits;
        public (int First, short Second, byte Third) Members;
    }

    static long total;

    [EntryPoint]
    static void Count(Counter counter) => Parallel.For(0, Steps, _ =>
    {
        Interlocked.Increment(ref counter.Hits);
        Interlocked.Increment(ref total);
    });

    [EntryPoint]
    static void CountThrough(ref long hits)
    {
        for (int step = 0; step < Steps; step++) Interlocked.Increment(ref hits);
    }

    [EntryPoint]
    static void CountAll(Counter[] counters, int[][] rows) => Parallel.For(0, counters.Length, i =>
    {
        Interlocked.Increment(ref counters[i].Hits);
        Interlocked.Increment(ref rows[i][0]);
    });

    [EntryPoint]
    static void CountRow(int[] row) => Parallel.For(0, Steps, _ => Interlocked.Increment(ref row[0]));

    [EntryPoint]
    static void RaiseFirst(Counter counter) => counter.Members.First++;

    [EntryPoint]
    static void RaiseSecond(Counter counter) => counter.Members.Second++;

    static void Together(params Action[] actions)
    {
        Task.WaitAll(Array.ConvertAll(actions, action => Task.Factory.StartNew(() =>
        {
            for (int round = 0; round < Rounds; round++) action();
        }, TaskCreationOptions.LongRunning)));
    }

    public override void Check(HybRunner runner)
    {
        var counter = new Counter();
        total = 0;
        var (count, through, onCpu) = (runner.Bind(Count), runner.Bind(CountThrough), HybRunner.AutoCPU().Bind(Count));
        Together(() => count(counter), () => count(counter), () => onCpu(counter), () => through(ref counter.Hits),
            () => through(ref total));
        Expect.Same((4L * Rounds * Steps, 4L * Rounds * Steps), (counter.Hits, total), "(field, static)");

        Counter[] counters = [.. Enumerable.Range(0, 5000).Select(_ => new Counter())];
        int[][] rows = [.. counters.Select(_ => new int[1])];
        var (countAll, countRow) = (runner.Bind(CountAll), runner.Bind(CountRow));
        Together(() => countAll(counters, rows), () => countAll([.. counters], [.. rows]), () => count(counters[^1]),
            () => countRow(rows[^1]));
        Expect.Same((2L * Rounds, 2 * Rounds), (counters[^2].Hits, rows[^2][0]), "in large graphs");
        Expect.Same((Rounds * (2L + Steps), Rounds * (2 + Steps)), (counters[^1].Hits, rows[^1][0]), "also alone");

        var (first, second) = (runner.Bind(RaiseFirst), runner.Bind(RaiseSecond));
        Together(() => first(counter), () => second(counter), () =>
        {
            counter.Members.Third++;
            Thread.Yield();
        });
        Expect.Same((Rounds, (short)Rounds, (byte)Rounds), counter.Members, "members of a struct");
    }
}
