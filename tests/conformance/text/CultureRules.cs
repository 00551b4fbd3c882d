using System;
using System.Globalization;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Casing follows the culture. So do comparing and searching ASCII; beyond it, they throw.
public class CultureRules : TextCase
{
    static readonly string[] Words =
        ["", "a", "A", "ab", "Ab", "a b", "a-b", "a_B", "10", "9", "~", "chill", "Hill", "I"];

    [EntryPoint]
    static void Map(string?[] texts) => Parallel.For(0, texts.Length, i =>
    {
        string text = $"{(char)(i < 128 ? i : i + 100)}Iiſß \U00010428x";
        texts[i] = text.ToUpper() + text.ToLower() + char.ToUpper(text[0]) + text.ToLower(CultureInfo.InvariantCulture)
            + CultureInfo.CurrentCulture.TextInfo.ToTitleCase(text);
    });

    [EntryPoint]
    static void Order(string?[] texts, string[] words) => Parallel.For(0, texts.Length, i =>
    {
        string first = words[i / words.Length], second = words[i % words.Length];
        int[] answers =
        [
            first.CompareTo(second), string.Compare(first, second, ignoreCase: true), first.IndexOf(second),
            first.LastIndexOf(second, StringComparison.InvariantCultureIgnoreCase), first.StartsWith(second) ? 1 : 0,
            first.EndsWith(second, StringComparison.CurrentCultureIgnoreCase) ? 1 : 0,
        ];
        texts[i] = new string(Array.ConvertAll(answers, answer => (char)('1' + answer)));
    });

    public override void Check(HybRunner runner)
    {
        Compare(Map, runner.Bind(Map), 300, "", "en-US", "tr-TR");
        var order = runner.Bind(Order);
        void CompareOrder(string[] words, params string[] cultures) =>
            Compare(texts => Order(texts, words), texts => order(texts, words), words.Length * words.Length, cultures);
        CompareOrder(Words, "", "en-US", "de-DE");
        Expect.Throws<NotSupportedException>(() => CompareOrder(["e", "é"], "en-US"), "StringComparison.Ordinal");
        Expect.Throws<NotSupportedException>(() => CompareOrder(Words, "cs-CZ"), "StringComparison.Ordinal");
    }
}
