using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Scans log lines: parses their fields, matches keywords with a trie, and keeps shared totals.
public class LogSearch : Case
{
    public enum Level { Debug, Info, Warning, Error }

    public record struct Entry(Level Level, int Status, TimeSpan Elapsed, int Keywords, bool IsApi);

    public sealed class Trie
    {
        readonly SortedDictionary<char, Trie> children = [];
        bool terminal;

        public void Add(string word)
        {
            Trie node = this;
            foreach (char c in word)
                node = node.children.TryGetValue(c, out var child) ? child : node.children[c] = new Trie();
            node.terminal = true;
        }

        public int CountPrefixes(ReadOnlySpan<char> text) => (terminal ? 1 : 0) +
            (!text.IsEmpty && children.TryGetValue(char.ToLowerInvariant(text[0]), out var child)
                ? child.CountPrefixes(text[1..])
                : 0);
    }

    static Level ParseLevel(ReadOnlySpan<char> text) => text switch
    {
        "ERROR" or "FATAL" => Level.Error,
        "WARN" => Level.Warning,
        _ when text.Equals("info", StringComparison.OrdinalIgnoreCase) => Level.Info,
        _ => Level.Debug,
    };

    [EntryPoint]
    public static void Scan(string[] lines, Trie keywords, Entry[] entries, int[] totals)
    {
        Parallel.For(0, lines.Length, i =>
        {
            ReadOnlySpan<char> line = lines[i];
            Span<Range> fields = stackalloc Range[4];
            if (line.Split(fields, '|', StringSplitOptions.TrimEntries) < 4) return;

            ref Entry entry = ref entries[i];
            entry.Level = ParseLevel(line[fields[0]]);
            entry.Status = int.TryParse(line[fields[1]], out int status) ? status : -1;
            if (line[fields[2]] is [.. var digits, 'm', 's'])
                entry.Elapsed = TimeSpan.FromMilliseconds(long.Parse(digits, provider: CultureInfo.InvariantCulture));
            entry.IsApi = lines[i].Contains("/api/") && !lines[i].EndsWith(".png", StringComparison.Ordinal);
            for (var message = line[fields[3]]; !message.IsEmpty; message = message[1..])
                entry.Keywords += keywords.CountPrefixes(message);
            Interlocked.Increment(ref totals[(int)entry.Level]);
        });
    }

    public override void Check(HybRunner runner)
    {
        string[] levels = ["Info", "WARN", "ERROR", "trace", "FATAL"];
        string[] messages = ["GET /api/users Timeout", "disk full, retry in time", "GET /api/logo.png", "a|b retry"];
        string[] lines = [.. Enumerable.Range(0, 40).Select(i => i % 13 == 12 ? "garbage"
            : $"{levels[i % 5]} | {(i % 7 == 0 ? "-" : 200 + i)} | {37 * i}ms | {messages[i % 4]}")];
        var keywords = new Trie();
        Array.ForEach(["time", "timeout", "retry", "disk"], keywords.Add);
        Entry[] want = new Entry[lines.Length], got = new Entry[lines.Length];
        int[] wantTotals = new int[4], gotTotals = new int[4];
        Scan(lines, keywords, want, wantTotals);
        runner.Wrap(this).Scan(lines, keywords, got, gotTotals);
        Expect.Same(want, got);
        Expect.Same(wantTotals, gotTotals, "totals");
    }
}
