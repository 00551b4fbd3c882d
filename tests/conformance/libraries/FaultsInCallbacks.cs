using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Handlers that look idle, but are not: those of .NET's code around a callback, and a finally that stores little.
public class FaultsInCallbacks : Case
{
    sealed class Item(int key)
    {
        public int Key => key;
    }

    sealed class Inverses : IComparer<short>
    {
        public int Compare(short x, short y) => 60 / x - 60 / y;
    }

    [EntryPoint]
    static void Merges(int[] divisors, int[] done, int[] counts) => Parallel.For(0, divisors.Length, () => 0,
        (i, _, count) => count + (done[i] = 1 / divisors[i]), count => Interlocked.Add(ref counts[0], count));

    [EntryPoint]
    static void MergesLists(int[] divisors, int[] done, int[] counts) => Parallel.For(0, divisors.Length,
        () => new List<int>(), (i, _, list) =>
        {
            list.Add(done[i] = 1 / divisors[i]);
            return list;
        }, list => Interlocked.Add(ref counts[0], list.Count));

    [EntryPoint]
    static void Compares(int way, Item[] items, short[] numbers)
    {
        if (way == 0) Array.Sort(items, (x, y) => x.Key - y.Key);
        if (way == 1) numbers[0] = (short)Array.BinarySearch(numbers, (short)0, new Inverses());
        if (way == 2) Array.Sort(new[] { new Inverses(), new Inverses() });
    }

    [EntryPoint]
    static void Cleans(Item item, int[] keys)
    {
        int key;
        try { keys[0] = keys[9]; }
        finally { key = item.Key; }
        keys[1] = key;
    }

    [EntryPoint]
    static void Counts(int[] keys)
    {
        int key = keys[0];
        try { keys[0] = keys[9]; }
        finally { key = Math.Abs(key); }
        keys[1] = key;
    }

    static void Consume(IEnumerator<int> divisors, List<int> totals)
    {
        using (divisors)
            foreach (int total in totals)
                if (divisors.MoveNext()) _ = total / divisors.Current;
    }

    [EntryPoint]
    static void Lends(int[] divisors, bool[] goesOn)
    {
        IEnumerator<int> lent = divisors.Where(divisor => divisor < 9).GetEnumerator();
        try { Consume(lent, [6]); }
        catch (DivideByZeroException) { goesOn[0] = lent.MoveNext(); }
    }

    public override void Check(HybRunner runner)
    {
        foreach (var merges in new[] { runner.Bind(Merges), runner.Bind(MergesLists) })
        {
            int[] divisors = [.. Enumerable.Range(0, 400_000).Select(i => i == 399_000 ? 0 : 1)];
            int[] done = new int[divisors.Length], counts = [0];
            Expect.Throws<DivideByZeroException>(() => merges(divisors, done, counts), "FaultsInCallbacks.cs(");
            Expect.Same(done.Sum(), counts[0], "merged iterations");
        }
        for (int way = 0; way < 3; way++)
            Expect.Throws<InvalidOperationException>(() => runner.Bind(Compares)(way, [new(1), null], [1, 2]));
        Expect.Throws<NullReferenceException>(() => runner.Bind(Cleans)(null, [1, 2]));
        Expect.Throws<OverflowException>(() => runner.Bind(Counts)([int.MinValue, 2]));
        bool[] goesOn = [true];
        runner.Bind(Lends)([0, 1], goesOn);
        Expect.Same(false, goesOn[0], "a disposed enumerator");
    }
}
