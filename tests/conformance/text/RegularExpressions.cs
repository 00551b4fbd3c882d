using System;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Regular expressions work whoever makes them: the host, compiled or not, or the kernel from a literal.
public class RegularExpressions : TextCase
{
    static readonly Regex Setting = new(@"(?<key>\w+)\s*=\s*(?<value>-?\d+|""[^""]*"")", RegexOptions.Compiled);

    static readonly string[] Lines =
        ["", "width = 12; Größe=-3", "title=\"a, b\" TITLE = 7", "no no match here,  or there", "abab ABAB ıi"];

    [EntryPoint]
    static void Run(string?[] texts, Regex given) => Parallel.For(0, texts.Length, i =>
    {
        string line = Lines[i % Lines.Length], found = "";
        foreach (Match match in Setting.Matches(line)) found += match.Groups["value"].Value + match.Groups[1].Value;
        texts[i] = found + Setting.Replace(line, "${value}<-$1$$$3${02}${no}$+$&[$`|$'|$_]${$")
            + given.Replace(line, match => match.Value[1..])
            + string.Join('|', Regex.Split(line, @"[,;]\s*")) + Regex.IsMatch(line, "^TI|I$", RegexOptions.IgnoreCase)
            + new Regex(@"\b(\w+) \1\b", RegexOptions.IgnoreCase, TimeSpan.FromMinutes(1)).Match(line).Value;
    });

    [EntryPoint]
    static void Test(Regex regex, string text, bool[] found) => found[0] = regex.IsMatch(text);

    public override void Check(HybRunner runner)
    {
        var run = runner.Bind(Run);
        var given = new Regex(@"(?<=\s)[a-t]{2,}?(?!h)", RegexOptions.RightToLeft);
        Compare(texts => Run(texts, given), texts => run(texts, given), 40, "en-US", "tr-TR");

        var test = runner.Bind(Test);
        var endless = new Regex("^(a|aa?)*$", RegexOptions.None, TimeSpan.FromMilliseconds(20));
        Expect.Throws<RegexMatchTimeoutException>(() => test(endless, new string('a', 80) + "b", new bool[1]));
        Expect.Throws<NotSupportedException>(() => test(new Regex("a", RegexOptions.NonBacktracking), "a", new bool[1]),
            "NonBacktracking");
        Expect.Throws<NotSupportedException>(() => test(new Regex("(?<5>a)"), "a", new bool[1]), "gaps");
    }
}
