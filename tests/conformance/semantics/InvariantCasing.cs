using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Invariant casing and comparisons that ignore case are the host's, whichever tables it has, for every code point.
public class InvariantCasing : Case
{
    const int Ways = 8, Planes = 3;
    const StringComparison NoCase = StringComparison.OrdinalIgnoreCase;

    static int Sum(ReadOnlySpan<char> text) => text[0] * 65599 + text[^1];

    [EntryPoint]
    public static void Run(int[] results) => Parallel.For(0, results.Length / Ways, code =>
    {
        Span<int> own = results.AsSpan(code * Ways, Ways);
        Span<char> buffer = stackalloc char[2];
        buffer[0] = (char)code;
        string text = new(buffer[..(code < 0x10000 ? 1 : new Rune(code).EncodeToUtf16(buffer))]);
        string upper = text.ToUpperInvariant(), lower = text.ToLowerInvariant();
        own[0] = char.ToUpperInvariant((char)code) << 16 | char.ToLowerInvariant((char)code);
        own[1] = Sum(upper);
        own[2] = Sum(lower);
        own[3] = Sum(buffer[..text.AsSpan().ToUpperInvariant(buffer)]);
        own[3] ^= Sum(buffer[..text.AsSpan().ToLowerInvariant(buffer)]) << 1;
        if (Rune.TryCreate(code, out Rune rune))
            own[4] = Rune.ToUpperInvariant(rune).Value * 31 + Rune.ToLowerInvariant(rune).Value;
        own[5] = (text.Equals(upper, NoCase) ? 1 : 0) + (text.Equals(lower, NoCase) ? 2 : 0) +
            (code < 0x80 && ReferenceEquals(text, upper) ? 4 : 0);
        own[6] = string.Compare(text, "\u0100", NoCase);
        own[7] = ("\u00E9" + upper).IndexOf(text, NoCase) * 8 + (lower + "x").AsSpan().LastIndexOf(text, NoCase);
    });

    [EntryPoint]
    public static void Find(Dictionary<string, int> table, string[] keys, int[] results) =>
        Parallel.For(0, keys.Length, i => results[i] = table.TryGetValue(keys[i], out int found) ? found : -1);

    public override void Check(HybRunner runner)
    {
        int[] want = new int[Planes * 0x10000 * Ways], got = new int[want.Length];
        Run(want);
        runner.Bind(Run)(got);
        Expect.Same(want, got);

        string[] keys = [.. Enumerable.Range(0, 0x10000).Select(code => $"{(char)code}")];
        var table = new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase);
        foreach (string key in keys) table.TryAdd(key, key[0]);
        (want, got) = (new int[keys.Length], new int[keys.Length]);
        Find(table, keys, want);
        runner.Bind(Find)(table, keys, got);
        Expect.Same(want, got, "found");
    }
}
