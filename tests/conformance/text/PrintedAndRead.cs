using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

// A string that is printed is also read, by each of the ways that it can take from the one place to the other.
public class PrintedAndRead : Case
{
    sealed class Holder
    {
        internal string? Text;
    }

    struct Pair
    {
        internal string Shown, Read;
    }

    static string Twice(string text) => text + text;

    static void Fill(string[] texts, int n) => texts[1] = "f" + n;

    static void Give(out string text, int n) => text = $"g{n}";

    static string Count(int n) => n == 0 ? "" : n + Count(n - 1);

    static void Add(StringBuilder builder, int n) => builder.Append(n);

    static int Show(string? text)
    {
        Console.WriteLine(text);
        return 0;
    }

    [EntryPoint]
    static void Run(int n, int[] sums)
    {
        string[] texts = ["a" + n, "", "c" + n];
        string[] alias = n > 0 ? texts : new string[3];
        Fill(alias, n);
        Give(out string given, n);
        var pair = new Pair { Shown = "s" + n, Read = "r" + n };
        object boxed = "b" + n;
        var holder = new Holder { Text = "h" + n };
        string captured = "l" + n;
        Func<int> measure = () => captured.Length;
        StringBuilder first = new(), second = new(), chosen = n > 0 ? first : second;
        Add(first, n);
        Add(second, -n);
        var list = new List<string> { "i" + n };
        var writer = new StringWriter();
        foreach (TextWriter each in new[] { Console.Out, writer }) each.WriteLine("w{0}", n);

        sums[0] = Show(string.Join('-', texts)) + texts[1].Length + Show(given) + given[1] + Show(pair.Shown)
            + pair.Read.Length + Show($"{boxed}") + ((string)boxed).Length + Show(holder.Text) + holder.Text.Length;
        sums[1] = Show(captured) + measure() + Show(second.ToString()) + chosen[0] + Show(list[0]) + list[0][1]
            + Show(Twice("t" + n)) + Twice("u" + n).Length + Show(Count(3)) + Count(n).Length + writer.ToString()[1];
        sums[2] = Show($"{("p" + n, n)}") + ("e" + n == "e12" ? 1 : 0) + Show(n.ToString("D" + n))
            + Show(FormattableString.Invariant($"{n / 8.0}")) + Show((n / 8.0).ToString(CultureInfo.CurrentCulture));
    }

    static string Capture(Action<int, int[]> run)
    {
        var (output, culture) = (Console.Out, CultureInfo.CurrentCulture);
        var captured = new StringWriter();
        int[] sums = new int[3];
        try
        {
            Console.SetOut(captured);
            CultureInfo.CurrentCulture = new CultureInfo("de-DE");
            run(12, sums);
            return captured + string.Join(' ', sums);
        }
        finally
        {
            Console.SetOut(output);
            CultureInfo.CurrentCulture = culture;
        }
    }

    public override void Check(HybRunner runner) => Expect.Same(Capture(Run), Capture(runner.Bind(Run)));
}
