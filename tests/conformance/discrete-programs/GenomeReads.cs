using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Profiles DNA reads: GC content, the commonest k-mer, and the best local alignment on either strand.
public class GenomeReads : Case
{
    public enum Strand : byte { Forward, Reverse }

    public sealed record Scoring(int Match = 2, int Mismatch = -1, int Gap = -2);

    public readonly record struct Profile(double GcContent, int TopKmer, int TopCount, int Score, Strand Strand);

    static char Complement(char nucleotide) => nucleotide switch
    {
        'A' => 'T',
        'T' => 'A',
        'C' => 'G',
        'G' => 'C',
        _ => throw new ArgumentOutOfRangeException(nameof(nucleotide), $"Unknown base '{nucleotide}'"),
    };

    static IEnumerable<int> Kmers(string read, int k)
    {
        int code = 0, mask = (1 << 2 * k) - 1;
        for (int i = 0; i < read.Length; i++)
        {
            code = (code << 2 | "ACGT".IndexOf(read[i])) & mask;
            if (i >= k - 1) yield return code;
        }
    }

    static int Align(ReadOnlySpan<char> a, ReadOnlySpan<char> b, Scoring scoring)
    {
        var (match, mismatch, gap) = scoring;
        var table = new int[a.Length + 1, b.Length + 1];
        int best = 0;
        for (int i = 1; i < table.GetLength(0); i++)
            for (int j = 1; j < table.GetLength(1); j++)
            {
                int diagonal = table[i - 1, j - 1] + (a[i - 1] == b[j - 1] ? match : mismatch);
                table[i, j] = Math.Max(Math.Max(0, diagonal), Math.Max(table[i - 1, j], table[i, j - 1]) + gap);
                best = Math.Max(best, table[i, j]);
            }
        return best;
    }

    [EntryPoint]
    public static void Analyze(string reference, string[] reads, Scoring scoring, Profile[] profiles)
    {
        Parallel.For(0, reads.Length, i =>
        {
            string read = reads[i];
            var counts = new Dictionary<int, int>();
            foreach (int kmer in Kmers(read, 3)) counts[kmer] = counts.GetValueOrDefault(kmer) + 1;
            var (top, count) = counts.MaxBy(pair => pair.Value);

            char[] opposite = read.Select(Complement).Reverse().ToArray();
            int forward = Align(read, reference, scoring), reverse = Align(opposite, reference, scoring);
            double gc = read.Count(c => c is 'G' or 'C') / (double)read.Length;
            profiles[i] = new(gc, top, count, Math.Max(forward, reverse),
                forward >= reverse ? Strand.Forward : Strand.Reverse);
        });
    }

    public override void Check(HybRunner runner)
    {
        var random = new Random(1);
        string reference = new(random.GetItems<char>("ACGT", 90));
        string[] reads = [.. Enumerable.Range(0, 24).Select(i => reference.Substring(2 * i, 20 + i % 7))];
        for (int i = 0; i < reads.Length; i += 3) reads[i] = string.Concat(reads[i].Reverse().Select(Complement));
        Profile[] want = new Profile[reads.Length], got = new Profile[reads.Length];
        Analyze(reference, reads, new Scoring(), want);
        runner.Wrap(this).Analyze(reference, reads, new Scoring(), got);
        Expect.Same(want, got);
    }
}
