// Builds a Huffman tree for each text and measures its coded length.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class HuffmanCoder : Case
{
    abstract record Node(int Weight);
    sealed record Leaf(char Symbol, int Weight) : Node(Weight);
    sealed record Branch(Node Left, Node Right) : Node(Left.Weight + Right.Weight);

    public record struct Summary(int Bits, int Symbols, char Commonest, int LongestCode);

    static Dictionary<char, int> Frequencies(string text)
    {
        Dictionary<char, int> counts = [];
        foreach (char letter in text)
        {
            char symbol = char.ToLowerInvariant(letter);
            counts[symbol] = counts.GetValueOrDefault(symbol) + 1;
        }
        return counts;
    }

    static Node Build(Dictionary<char, int> counts)
    {
        var queue = new PriorityQueue<Node, int>();
        foreach (var (symbol, count) in counts) queue.Enqueue(new Leaf(symbol, count), count);
        while (queue.Count > 1)
        {
            var merged = new Branch(queue.Dequeue(), queue.Dequeue());
            queue.Enqueue(merged, merged.Weight);
        }
        return queue.Peek();
    }

    static (int Bits, int Longest) Measure(Node node, int depth = 0)
    {
        if (node is not Branch(var left, var right)) return (node.Weight * depth, depth);
        var (a, b) = (Measure(left, depth + 1), Measure(right, depth + 1));
        return (a.Bits + b.Bits, Math.Max(a.Longest, b.Longest));
    }

    [EntryPoint]
    public static void Compress(string[] texts, Summary[] summaries)
    {
        Parallel.For(0, texts.Length, i =>
        {
            if (string.IsNullOrWhiteSpace(texts[i])) return;
            var counts = Frequencies(texts[i]);
            var (bits, longest) = Measure(Build(counts));
            summaries[i] = new(bits, counts.Count, counts.MaxBy(pair => pair.Value).Key, longest);
        });
    }

    public override void Check(HybRunner runner)
    {
        string[] texts = ["Abracadabra", "", "She sells sea shells by the sea shore", "zzzz", "Mississippi River"];
        Summary[] want = new Summary[texts.Length], got = new Summary[texts.Length];
        Compress(texts, want);
        runner.Wrap(this).Compress(texts, got);
        Expect.Same(want, got);
    }
}
