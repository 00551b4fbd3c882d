// Launches from several threads on the same arrays lose nothing of each other.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class ConcurrentLaunches : Case
{
    const int Rounds = 50;

    [EntryPoint]
    static void AddToRange(int[] a, int from, int to) => Parallel.For(from, to, i => a[i] += 1);

    [EntryPoint]
    static void AddToEvery(short[] a, int first, int step) =>
        Parallel.For(0, a.Length / step, i => a[i * step + first] += 1);

    [EntryPoint]
    static void AddToRow(int[][] a, int row) => Parallel.For(0, a[row].Length, i => a[row][i] += 1);

    [EntryPoint]
    static void Count(long[] hits, int n) => Parallel.For(0, n, i => Interlocked.Increment(ref hits[0]));

    static void OnThreads(int count, Action<int> launch) =>
        Task.WaitAll(Enumerable.Range(0, count).Select(thread => Task.Factory.StartNew(() =>
        {
            for (int round = 0; round < Rounds; round++) launch(thread);
        }, TaskCreationOptions.LongRunning)).ToArray());

    public override void Check(HybRunner runner)
    {
        var addToRange = runner.Bind(AddToRange);
        var addToEvery = runner.Bind(AddToEvery);
        foreach (int part in new[] { 1001, 100_003 })
        {
            var thirds = new int[3 * part];
            OnThreads(3, thread => addToRange(thirds, thread * part, (thread + 1) * part));
            Expect.Same(0, thirds.Count(x => x != Rounds), "wrong elements of thirds");

            var interleaved = new short[3 * part];
            OnThreads(3, thread => addToEvery(interleaved, thread, 3));
            Expect.Same(0, interleaved.Count(x => x != Rounds), "wrong interleaved elements");
        }

        var rows = Enumerable.Range(0, 4).Select(_ => new int[4096]).ToArray();
        var addToRow = runner.Bind(AddToRow);
        OnThreads(4, row => addToRow(rows, row));
        Expect.Same(0, rows.Sum(row => row.Count(x => x != Rounds)), "wrong elements of rows");

        long[] hits = [0];
        var count = runner.Bind(Count);
        OnThreads(4, _ => count(hits, 2000));
        Expect.Same(4L * Rounds * 2000, hits[0], "hits");
    }
}
