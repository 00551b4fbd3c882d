using System;
using System.Linq;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// Spans cross from arrays, the stack and literals; those that overlap each other or an array argument stay one memory.
public class SpanArguments : Case
{
    [EntryPoint]
    public static void Smear(ReadOnlySpan<int> source, Span<int> target)
    {
        for (int i = 0; i < target.Length; i++) target[i] += source[i] * 2;
    }

    [EntryPoint]
    public static void WithArray(Span<int> part, int[] whole)
    {
        part[0] = 1000;
        whole[0] = whole[4] + part.Length;
    }

    [EntryPoint]
    public static void Mixed(Span<byte> bytes, Span<long> words)
    {
        bytes[7] = 0x7F;
        words[1] = words[0];
    }

    [EntryPoint]
    public static void Widen(ReadOnlySpan<byte> text, [Out] Span<int> codes)
    {
        for (int i = 0; i < text.Length; i++) codes[i] = text[i];
    }

    [EntryPoint]
    public static void Tuples(ReadOnlySpan<(byte Tag, long Amount, short Rank)> source,
        Span<(byte Tag, long Amount, short Rank)> target)
    {
        for (int i = 0; i < target.Length; i++) target[i].Amount += source[i].Amount * source[i].Rank + source[i].Tag;
    }

    public override void Check(HybRunner runner)
    {
        var smear = runner.Bind(Smear);
        foreach (var (from, to) in new[] { (0, 10), (0, 1), (3, 0), (2, 2) })
        {
            int[] want = [.. Enumerable.Range(1, 20)], got = [.. want];
            Smear(want.AsSpan(from, 8), want.AsSpan(to, 8));
            smear(got.AsSpan(from, 8), got.AsSpan(to, 8));
            Expect.Same(want, got, $"from {from} to {to}");
        }
        smear([], []);

        int[] whole = [1, 2, 3, 4, 5, 6];
        runner.Bind(WithArray)(whole.AsSpan(4), whole);
        Expect.Same([1002, 2, 3, 4, 1000, 6], whole, "a span and its array");

        long[] words = [-1, 2, 3];
        runner.Bind(Mixed)(MemoryMarshal.AsBytes(words.AsSpan())[1..10], words.AsSpan(1));
        Expect.Same([-1, 0x7F, 0x7F], words, "views of different widths");

        Span<int> codes = stackalloc int[] { 9, 9, 9 };
        runner.Bind(Widen)("AB"u8, codes);
        Expect.Same([65, 66, 9], codes.ToArray(), "a literal into the stack");

        (byte, long, short)[] wantTuples = [(1, 2, 3), (4, 5, 6), (7, 8, 9), (10, 11, 12)], gotTuples = [.. wantTuples];
        Tuples(wantTuples.AsSpan(0, 3), wantTuples.AsSpan(1));
        runner.Bind(Tuples)(gotTuples.AsSpan(0, 3), gotTuples.AsSpan(1));
        Expect.Same(wantTuples, gotTuples, "tuples");

        int[] target = [1, 2];
        runner.Wrap(this).Smear(new[] { 10, 20 }, target);
        Expect.Same([21, 42], target, "arrays for spans, through dynamic");
    }
}
