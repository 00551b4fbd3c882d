using System;
using System.IO;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

// A format calls ToString once for each item, in their order, and through IFormattable where there is one.
// Mass brings .NET's number formatting into the kernel. Beside the cases of semantics/, ptxas crashes on that.
public class CompositeFormats : Case
{
    public sealed class Ticket
    {
        int next;

        public override string ToString() => "T" + next++;
    }

    public class Shape;

    public sealed class Unit : Shape, IFormattable
    {
        public override string ToString() => "plain";
        public string ToString(string? format, IFormatProvider? provider) => format ?? "general";
    }

    public readonly struct Length(float metres) : IFormattable
    {
        public string ToString(string? format, IFormatProvider? provider) => metres.ToString(format, provider) + " m";
    }

    public sealed class Mass(double grams) : IFormattable
    {
        public override string ToString() => ToString(null, null);
        public string ToString(string? format, IFormatProvider? provider) => grams.ToString(format, provider) + " g";
    }

    public struct Serial : IFormattable
    {
        int next;

        public string ToString(string? format, IFormatProvider? provider) => format + next++;
    }

    [EntryPoint]
    public static void Run(Ticket ticket, Shape shape, int width)
    {
        Console.WriteLine("{1} {0}", ticket, ticket);
        Console.Out.Write("{0}{0}{2}\n", ticket, ticket, 1.5);
        Console.WriteLine(string.Format("{3,-4}|{{{1}}}|{3,4}", ticket, ticket, ticket, ticket));
        Console.WriteLine(new StringBuilder().AppendFormat("{2}{1}{2}", ticket, null, ticket));
        Console.WriteLine("{1," + -width + "}|{0," + width + "}", ticket, ticket);
        Console.WriteLine(width / 2.0 + " {1:X} {0}", "text", 255);
        Console.WriteLine("{0} {0:km} {1} {1:F1} {2} {2:F2}", shape, new Length(width), new Mass(width));
        Console.WriteLine($"{shape} {(object)shape:mm} {(Length?)new Length(1):F3} {(object)DayOfWeek.Friday:D}");
        Console.WriteLine("{0:a}{0:b} {1} {2:X}", new Serial(), new Serial().ToString(), width > 0);
        Console.WriteLine(shape);
        Console.WriteLine(string.Format("{0}-{1}", "can be", "read").Length);
    }

    [EntryPoint]
    public static void Apply(string format, Ticket ticket) => Console.Write(string.Format(format, ticket, 12));

    static string Capture(Action action)
    {
        TextWriter usual = Console.Out, captured = new StringWriter();
        Console.SetOut(captured);
        try
        {
            action();
        }
        catch (SystemException error)
        {
            captured.Write(error.GetType());
        }
        Console.SetOut(usual);
        return $"{captured}";
    }

    public override void Check(HybRunner runner)
    {
        Expect.Same(Capture(() => Run(new(), new Unit(), 5)), Capture(() => runner.Bind(Run)(new(), new Unit(), 5)));
        string[] formats =
        [
            "", "{", "}", "{{", "}}", "{0", "{2}", "{ 0}", "{0 }", "{0 , -3 }", "{0,}", "{0,- 3}", "{1:}", "{1:x }",
            "{1:0{0}", "{1:0}}}", "{{0}}", "{0}}", "{00}{0}", "{-1}", "{10000000}", "{1,3:D2}{0:ignored}", "a}b",
        ];
        foreach (string format in formats)
            Expect.Same(Capture(() => Apply(format, new())), Capture(() => runner.Bind(Apply)(format, new())), format);
    }
}
