using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The concurrent collections, passed in or made in the kernel, and used by the host afterwards.
public class ConcurrentCollections : Case
{
    public sealed class Set
    {
        public readonly ConcurrentDictionary<int, long> Sums = new();
        public readonly ConcurrentQueue<int> Queue = new();
        public readonly ConcurrentStack<int> Stack = new();
        public readonly ConcurrentBag<int> Bag = [];

        public void Fill(int count) => Parallel.For(0, count, i =>
        {
            Sums.AddOrUpdate(i % 700, i, (_, sum) => sum + i);
            Sums.AddOrUpdate(700, (_, step) => step, (_, sum, step) => sum + step, 2);
            Queue.Enqueue(i);
            if (i % 3 == 0 && Queue.TryDequeue(out int moved)) Bag.Add(moved);
            if (i % 4 == 0) Stack.Push(i);
            if (i % 8 == 0 && Stack.TryPop(out moved)) Bag.Add(-moved - 1);
            if (i % 9 == 0 && Bag.TryTake(out moved)) Bag.Add(moved);
        });
    }

    [EntryPoint]
    public static void Given(Set set, int count) => set.Fill(count);

    [EntryPoint]
    public static void Made(Set[] sets, int count, int[] counts)
    {
        Set set = sets[0] = new Set();
        set.Fill(count);
        counts[0] = set.Sums.Count;
        counts[1] = set.Queue.Count + set.Stack.Count + set.Bag.ToArray().Length;
    }

    public override void Check(HybRunner runner)
    {
        const int Count = 4000;
        Set[] sets = [null!, new()];
        int[] counts = new int[2];
        runner.Wrap(this).Made(sets, Count, counts);
        runner.Wrap(this).Given(sets[1], Count);
        Expect.Same([701, Count + Count / 4], counts, "counts");
        foreach (Set set in sets)
        {
            for (int key = 0; key < 700; key++)
                Expect.Same(Enumerable.Range(0, Count).Where(i => i % 700 == key).Sum(), set.Sums[key], $"sum {key}");
            Expect.Same(2L * Count, set.Sums[700], "the key that all update");
            set.Bag.Add(Count);
            while (set.Bag.TryTake(out int item))
            {
                if (item >= 0) set.Queue.Enqueue(item);
                else set.Stack.Push(-item - 1);
            }
            Expect.Same([.. Enumerable.Range(0, Count + 1)], set.Queue.Order().ToArray(), "queued");
            Expect.Same([.. Enumerable.Range(0, Count / 4).Select(i => 4 * i)], set.Stack.Order().ToArray(), "pushed");
            Expect.True(set.Sums.TryAdd(-1, 0) && set.Sums.TryRemove(5, out _) && set.Sums.Count == 701, "it works");
        }
    }
}
