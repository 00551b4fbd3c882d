using System;
using System.Globalization;
using System.IO;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

// The usual ways to build a string give .NET's text, in a culture that differs from the invariant one.
public class BuiltText : Case
{
    static int count;

    struct Counted
    {
        public override string ToString() => $"#{++count}";
    }

    [EntryPoint]
    public static void Print(double half, int[] numbers, string[] words)
    {
        Console.WriteLine($"{new Counted()} {(Counted?)new Counted()} {count}");
        object formatted = $"{half}";
        foreach (object value in new[] { formatted, numbers })
            Console.WriteLine(value is IComparable and IEquatable<string> and not IFormattable);
        Console.WriteLine(string.Create(CultureInfo.InvariantCulture, $"{half,6:F2} {(object)half} {formatted}"));
        Console.WriteLine(string.Join(", ", numbers) + string.Join('/', half, null, "a") + string.Concat(numbers));
        Console.WriteLine(string.Join("--", words)[2..] + string.Join("+", $"{half}", "b"));

        var builder = new StringBuilder("gone", 8).Clear().Append("abc");
        builder.Length--;
        builder.Append(builder[0]).Append(3u).Append((byte)4).Append($" {half,5}").AppendLine($"{numbers[0]:X}");
        Console.WriteLine(builder.AppendJoin(';', numbers).AppendFormat("{0:F3}", half));
    }

    static string Capture(Action<double, int[], string[]> print)
    {
        var (output, culture) = (Console.Out, CultureInfo.CurrentCulture);
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        var captured = new StringWriter();
        try
        {
            Console.SetOut(captured);
            (CultureInfo.CurrentCulture, count) = (commas, 0);
            print(0.5, [10, 2, 3, 4, 5], ["one", null!, "", "two"]);
            return $"{captured}{count}";
        }
        finally
        {
            Console.SetOut(output);
            CultureInfo.CurrentCulture = culture;
        }
    }

    public override void Check(HybRunner runner) => Expect.Same(Capture(Print), Capture(runner.Bind(Print)));
}
