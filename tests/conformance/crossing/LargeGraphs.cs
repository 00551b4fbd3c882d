using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A graph that several threads copy keeps its shared nodes and cycles, while the collector moves it.
public class LargeGraphs : Case
{
    const int Count = 60_000;

    public class Tag
    {
        public long Hits;
    }

    public struct Edge
    {
        public byte Weight;
        public Vertex To;
    }

    public class Vertex
    {
        public int Id, Sum;
        public Vertex Left, Right;
        public Tag Tag;
        public int[] Own, Shared;
        public Edge[] Edges;
        public string Name;
        public object Boxed;
        public Func<int, int> Scale;

        public int Times(int value) => value * (Id % 7);
    }

    [EntryPoint]
    public static void Visit(Vertex[] all, Vertex[] again) => Parallel.For(0, all.Length, i =>
    {
        Vertex vertex = all[i];
        Interlocked.Increment(ref vertex.Tag.Hits);
        Interlocked.Increment(ref vertex.Shared[i % vertex.Shared.Length]);
        vertex.Sum += vertex.Name.Length + vertex.Name[^1] + (again[i] == vertex ? 1000 : 0) + vertex.Scale(3);
        vertex.Sum += vertex.Boxed is int[] numbers ? numbers.Length : (int)vertex.Boxed;
        foreach (ref Edge edge in vertex.Edges.AsSpan())
        {
            vertex.Own[0] += edge.To.Id * edge.Weight++;
            edge.To = vertex.Left;
        }
        (vertex.Left, vertex.Right) = (vertex.Right, vertex.Left);
    });

    [EntryPoint]
    public static void Descend(Vertex root, Span<int> part)
    {
        for (int depth = 0; root != null && depth < 10; depth++, root = root.Left) root.Own[0]++;
        part[0] += 100;
    }

    static Vertex[] Make()
    {
        var random = new Random(1);
        Tag[] tags = [.. Enumerable.Range(0, 300).Select(_ => new Tag())];
        int[][] shared = [.. Enumerable.Range(0, 900).Select(i => new int[1 + i * i % 3000])];
        Vertex[] all = [.. Enumerable.Range(0, Count).Select(i => new Vertex { Id = i, Own = new int[1 + i % 3] })];
        foreach (Vertex vertex in all)
        {
            (vertex.Left, vertex.Right) =
                (all[random.Next(Count)], vertex.Id % 5 == 0 ? null : all[random.Next(Count)]);
            (vertex.Tag, vertex.Shared) = (tags[random.Next(tags.Length)], shared[random.Next(shared.Length)]);
            vertex.Edges = new Edge[vertex.Id % 9000 == 0 ? 3000 : vertex.Id % 3];
            foreach (ref Edge edge in vertex.Edges.AsSpan())
                edge = new Edge { Weight = 2, To = all[random.Next(Count)] };
            vertex.Name = new string((char)('a' + vertex.Id % 26), vertex.Id % 10_000 == 0 ? 9000 : 1 + vertex.Id % 4);
            vertex.Boxed = vertex.Id % 2 == 0 ? vertex.Own : vertex.Id;
            vertex.Scale = vertex.Left.Times;
        }
        return all;
    }

    static long[] Describe(Vertex[] all) =>
    [
        .. all.SelectMany(vertex => new long[]
        {
            vertex.Sum, vertex.Left?.Id ?? -1, vertex.Right?.Id ?? -1, vertex.Tag.Hits, vertex.Own[0],
            vertex.Shared[vertex.Id % vertex.Shared.Length],
            vertex.Edges.Sum(edge => edge.Weight + (edge.To?.Id ?? -1L)),
            vertex.Left is null || vertex.Left == all[vertex.Left.Id] ? 1 : 0,
        }),
    ];

    static void Run(Vertex[] all, Action<Vertex[], Vertex[]> visit) =>
        visit(all, [.. all.Select(vertex => vertex.Id % 3 == 0 ? vertex : vertex.Left)]);

    public override void Check(HybRunner runner)
    {
        Vertex[] want = Make(), got = Make();
        using var stop = new CancellationTokenSource();
        Task collector = Task.Factory.StartNew(() =>
        {
            while (!stop.Token.WaitHandle.WaitOne(20)) GC.Collect(2, GCCollectionMode.Forced, true, compacting: true);
        }, TaskCreationOptions.LongRunning);
        try
        {
            Run(want, Visit);
            Run(got, runner.Bind(Visit));
        }
        finally
        {
            stop.Cancel();
            collector.Wait();
        }
        Expect.Same(Describe(want), Describe(got), "from an array");

        Descend(want[1], want[^1].Own);
        runner.Bind(Descend)(got[1], got[^1].Own);
        Descend(want[2], want[2].Own);
        runner.Bind(Descend)(got[2], got[2].Own);
        Expect.Same(Describe(want), Describe(got), "from one vertex, with a span of one of its arrays");

        foreach (Vertex vertex in want.Concat(got)) vertex.Left ??= vertex;
        using (runner.KeepResident(got))
        {
            Visit(want, want);
            runner.Bind(Visit)(got, got);
            Descend(want[3], want[77].Own);
            runner.Bind(Descend)(got[3], got[77].Own);
        }
        Expect.Same(Describe(want), Describe(got), "kept");
    }
}
