using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The handlers of .NET's own code act on a bad index, null or division, although no catch of the kernel's waits.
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
    }
}
