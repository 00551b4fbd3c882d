using System;
using System.Buffers;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// .NET picks the class of a SearchValues, and the order of its bits, by the values and the processor.
public class InternalSearches : Case
{
    static int Search<T>(SearchValues<T> values, ReadOnlySpan<T> text) where T : IEquatable<T> =>
        text.IndexOfAny(values) + (text.IndexOfAnyExcept(values) << 7) + (text.LastIndexOfAny(values) << 14)
            + (text.LastIndexOfAnyExcept(values) << 21) + (text.ContainsAny(values) ? 1 << 28 : 0);

    [EntryPoint]
    static void Run(SearchValues<char> chars, SearchValues<byte> bytes, string text, byte[] data, int[] results) =>
        Parallel.For(0, results.Length,
            i => results[i] = Search(chars, text.AsSpan(i, i % 70)) ^ Search<byte>(bytes, data.AsSpan(i, i % 70)) * 3);

#if NET9_0_OR_GREATER
    [EntryPoint]
    static void Find(SearchValues<string> words, string text, int[] results) =>
        Parallel.For(0, results.Length, i => results[i] = text.AsSpan(i).IndexOfAny(words));
#endif

    public override void Check(HybRunner runner)
    {
        var random = new Random(1);
        string text = new(random.GetItems<char>("abcdefgXYZ09 ,;\0éßλжΩ世", 400));
        byte[] data = [.. text.Select(character => (byte)character)];
        string[] sets =
        [
            "", "a", "aA", "a,Z", "a,Z9", "a,Z9;", "abcdefg", "aceXZ9,", "\0aceXZ9,",
            "éßλжΩ世", "aceéßλжΩ世", "aB3,U6w",
        ];
        foreach (string set in sets)
        {
            var chars = SearchValues.Create(set);
            var bytes = SearchValues.Create(set.Select(each => (byte)each).ToArray());
            int[] want = new int[300], got = new int[300];
            Run(chars, bytes, text, data, want);
            runner.Bind(Run)(chars, bytes, text, data, got);
            Expect.Same(want, got, $"{chars.GetType().Name} and {bytes.GetType().Name}");
        }
#if NET9_0_OR_GREATER
        string[][] lists = [[], ["x"], ["xy"], ["ab", "zA", "09"], ["éA", "Λ", "cde"], ["", "a"]];
        foreach (string[] set in lists)
        {
            foreach (var comparison in new[] { StringComparison.Ordinal, StringComparison.OrdinalIgnoreCase })
            {
                SearchValues<string> words = SearchValues.Create(set, comparison);
                int[] want = new int[401], got = new int[401];
                Find(words, text, want);
                runner.Bind(Find)(words, text, got);
                Expect.Same(want, got, words.GetType().Name);
            }
        }
#endif
    }
}
