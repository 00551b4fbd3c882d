using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// New objects keep their sharing and cycles, to any depth, and lead back to the host's own.
public class MadeGraphs : Case
{
    public class Node
    {
        public Node? Next, Other;
        public int Value;
    }

    public sealed class Leaf<T>(T item) : Node
    {
        public T Item = item;
    }

    public struct Pair
    {
        public byte Tag;
        public Node? Node;
        public double[]? Numbers;
    }

    [EntryPoint]
    static void Ring(Node host, int length, out Node first)
    {
        Node last = first = new Leaf<(short, long)>((1, 2)) { Other = host };
        for (int i = 1; i < length; i++) last = last.Next = new Node { Value = i, Other = first };
        last.Next = first;
    }

    [EntryPoint]
    static void Share(Node[] nodes)
    {
        var shared = new Node { Value = -1 };
        Parallel.For(0, nodes.Length, i => nodes[i] = new Node { Value = i, Other = shared });
    }

    [EntryPoint]
    static void Shape(int[][] rows, Pair[][] pairs, ref long[,,]? cube, ref Node[] narrow)
    {
        Parallel.For(0, rows.Length, i =>
        {
            rows[i] = new int[i * i];
            if (i > 0) rows[i][^1] = i;
        });
        double[] numbers = [1.5, 2.5];
        pairs[0] = [new Pair { Tag = 1, Numbers = numbers }, new Pair { Tag = 2, Node = new(), Numbers = numbers }];
        cube = new long[2, 3, 4];
        cube[1, 2, 3] = 9;
        narrow = new Leaf<int>[] { new(4) };
    }

    public override void Check(HybRunner runner)
    {
        const int Length = 200_000;
        var host = new Node();
        runner.Bind(Ring)(host, Length, out Node first);
        Expect.True(first is Leaf<(short, long)> { Item: (1, 2) } && first.Other == host, "the first node");
        Node node = first.Next!;
        for (int i = 1; i < Length; i++, node = node.Next!)
            Expect.True(node.Value == i && node.Other == first, "a node");
        Expect.True(node == first, "the ring is closed");

        var nodes = new Node[50_000];
        runner.Bind(Share)(nodes);
        for (int i = 0; i < nodes.Length; i++)
            Expect.True(nodes[i].Value == i && nodes[i].Other == nodes[0].Other, "one object for all iterations");

        var (rows, pairs) = (new int[300][], new Pair[1][]);
        long[,,]? cube = null;
        runner.Bind(Shape)(rows, pairs, ref cube, ref nodes);
        for (int i = 0; i < rows.Length; i++)
            Expect.True(rows[i].Length == i * i && (i == 0 || rows[i][^1] == i), "a row");
        Expect.True(pairs[0] is [{ Tag: 1, Node: null }, { Tag: 2, Node: not null, Numbers: [1.5, 2.5] }], "structs");
        Expect.True(pairs[0][0].Numbers == pairs[0][1].Numbers, "a shared array");
        Expect.Same((3, 9L), (cube!.GetLength(1), cube[1, 2, 3]), "the cube");
        Expect.True(nodes is Leaf<int>[] and [Leaf<int> { Item: 4 }], "an array keeps its own type");
    }
}
