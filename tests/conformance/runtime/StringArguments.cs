using System;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

// Strings arrive as UTF-16 wherever they are. One that a kernel moves comes back as itself.
public class StringArguments : Case
{
    static int Hash(string text)
    {
        if (text is null) return -1;
        int hash = text.Length;
        foreach (char letter in text) hash = hash * 31 + letter;
        return hash;
    }

    [EntryPoint]
    public static void Run(string key, string[] words, int[] hashes)
    {
        for (int i = 0; i < words.Length; i++) hashes[i] = Hash(words[i]) + Hash(key);
        (words[0], words[1]) = (key, words[0]);
    }

    [EntryPoint]
    public static void Extend(StringBuilder builder, string text) => builder.Append(text).Append(text);

    public override void Check(HybRunner runner)
    {
        const string key = "cl\u00E9 \U0001F511";
        string[] want = ["alpha", "", null, "a\0b"], got = [.. want];
        int[] wantHashes = new int[4], gotHashes = new int[4];
        Run(key, want, wantHashes);
        runner.Wrap(this).Run(key, got, gotHashes);
        Expect.Same(wantHashes, gotHashes, "hashes");
        for (int i = 0; i < want.Length; i++)
            Expect.True(ReferenceEquals(want[i], got[i]), $"word {i} is the host's own string");

        var builder = new StringBuilder("abc", 4);
        runner.Bind(Extend)(builder, key);
        Expect.Same("abc" + key + key, builder.ToString(), "the host's builder");
    }
}
