using System;
using System.Globalization;
using System.IO;
using Hybridizer.Runtime.CUDAImports;

// A kernel prints what .NET prints, in the current culture, also when it goes on to fault.
public class ConsoleOutput : Case
{
    [EntryPoint]
    public static void Print(int count, double ratio, string name, int[] values)
    {
        Console.WriteLine($"{name,-6}|{count,5:X}|{ratio:F2}|{DayOfWeek.Monday + count % 2}");
        Console.Out.Write("{0:D3} {2} {1}\n", count, ratio, name);
        Console.WriteLine(values[count]);
    }

    static string Captured(Action action)
    {
        var (console, culture) = (Console.Out, CultureInfo.CurrentCulture);
        var decimalComma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        decimalComma.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = decimalComma;
        var text = new StringWriter();
        Console.SetOut(text);
        try
        {
            action();
        }
        catch (IndexOutOfRangeException)
        {
            text.Write("fault");
        }
        finally
        {
            Console.SetOut(console);
            CultureInfo.CurrentCulture = culture;
        }
        return text.ToString();
    }

    public override void Check(HybRunner runner)
    {
        var print = runner.Bind(Print);
        foreach (int count in new[] { 1, 250 })
            Expect.Same(Captured(() => Print(count, 0.125, "\u03C0", [7, 8])),
                Captured(() => print(count, 0.125, "\u03C0", [7, 8])), $"count {count}");
    }
}
