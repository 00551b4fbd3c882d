using System;
using System.Collections.Generic;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// Collections that a kernel grows or makes go on working on the host, and in later launches.
public class MadeCollections : Case
{
    public readonly record struct Cell(int Row, int Column);

    public sealed class Store
    {
        public List<int> List = [];
        public Dictionary<int, double> Numbers = [];
        public Dictionary<string, List<int>> Words = new(StringComparer.OrdinalIgnoreCase);
        public HashSet<Cell> Cells = [];
        public Queue<long> Queue = [];
        public SortedDictionary<int, string> Sorted = [];
        public LinkedList<int> Linked = [];
        public PriorityQueue<int, float> Heap = new();
        public Dictionary<string, int>? Fresh;
        public SortedSet<int>? FreshSet;
        public IEnumerable<int>? Query;
    }

    static readonly string[] Names = ["ant", "Bee", "ANT", "cat", "bee", "dog", "eel", "fox", "gnu"];

    [EntryPoint]
    static void Grow(Store store, int from, int to)
    {
        (store.Fresh, store.FreshSet) = ([], []);
        for (int i = from; i < to; i++)
        {
            string name = Names[i % Names.Length];
            store.List.Add(i);
            store.Numbers[i * 7] = i / 2.0;
            if (!store.Words.TryGetValue(name, out List<int>? places)) store.Words[name] = places = [];
            places.Add(i);
            store.Cells.Add(new Cell(i % 13, i % 5));
            store.Queue.Enqueue(i);
            if (i % 3 == 0) store.Queue.Dequeue();
            store.Sorted[i * 37 % 101] = name + "!";
            store.Linked.AddFirst(i);
            store.Heap.Enqueue(i, i * 31 % 17);
            store.Fresh[name + name] = i;
            store.FreshSet.Add(i * i % 31);
        }
        store.Numbers.Remove(from * 7);
        store.Query = store.List.Where(item => item > from);
    }

    static string Describe(Store store) => string.Join("\n", string.Join(",", store.List),
        string.Join(",", store.Numbers.Keys.Select(key => store.Numbers[key])),
        string.Join(";", Names.Select(name => string.Join(",", store.Words[name]))), string.Join(",", store.Cells),
        store.Cells.Contains(new Cell(3, 3)), string.Join(",", store.Queue), string.Join(",", store.Sorted),
        string.Join(",", store.Linked), string.Join(",", store.Heap.UnorderedItems),
        string.Join(",", Names.Select(name => store.Fresh![name + name])), string.Join(",", store.FreshSet!),
        store.FreshSet!.Add(30), store.FreshSet.Comparer == Comparer<int>.Default, string.Join(",", store.Query!));

    public override void Check(HybRunner runner)
    {
        Store want = new(), got = new();
        for (int round = 0; round < 4; round++)
        {
            Grow(want, 100 * round, 100 * round + 100);
            (round == 2 ? Grow : runner.Bind(Grow))(got, 100 * round, 100 * round + 100);
            Expect.Same(Describe(want), Describe(got), $"round {round}");
        }
    }
}
