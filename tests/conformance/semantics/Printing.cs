using System;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Console output from a kernel is .NET's own, to the character.
public class Printing : Case
{
    public enum Colour { Red, Green }
    public record struct Point(int X, float Y);
    public sealed record Label(string Text, Point At);

    [EntryPoint]
    public static void Run(int n, double x, string name)
    {
        Console.WriteLine("plain \"text\" \\ %d é ☃");
        Console.Write(n);
        Console.Write(' ');
        Console.WriteLine(x);
        Console.WriteLine("{0} and {1:F3} and {2,6}", n, x, name);
        Console.Out.Write("{0},{1},{2},{3}\n", (byte)n, n > 0, (Colour)(n & 1), 1e-7f);
        Console.WriteLine($"{n,5}|{n,-5}|{n:X4}|{x:E2}|{name,8}|{(Half)x}|{(int?)null}|{(object)x:F1}|{n * 1.5m}");
        Console.WriteLine("sum: " + (n + x) + ", " + name + "!");
        Console.WriteLine($"{new Point(n, 0.1f)} {new Label(name, default)} {new Vector2(1, n)} {(n, x)}");
        Parallel.For(0, 40, i =>
        {
            if (i == 17) Console.WriteLine($"index {i}");
        });
        Console.WriteLine();
    }

    static string Capture(Action action)
    {
        System.IO.TextWriter usual = Console.Out, captured = new System.IO.StringWriter();
        Console.SetOut(captured);
        try
        {
            action();
        }
        finally
        {
            Console.SetOut(usual);
        }
        return captured.ToString();
    }

    public override void Check(HybRunner runner) =>
        Expect.Same(Capture(() => Run(43, -0.1 / 3, "Ada")), Capture(() => runner.Wrap(this).Run(43, -0.1 / 3, "Ada")));
}
