// Each kernel prints or stores what it finds. Program.cs calls them in .NET, and main.c must see the same.
using System.Numerics;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

[Flags]
public enum Side : byte { None, Left, Right, Top = 200 }

public readonly record struct Quote(int Id, double Price);

public class OutOfStock(int item, string message) : Exception(message)
{
    public int Item => item;
}

public static class Kernels
{
    abstract record Shape
    {
        public abstract double Area { get; }
    }

    sealed record Circle(double Radius) : Shape
    {
        public override double Area => 3 * Radius * Radius;
    }

    sealed record Square(double Edge) : Shape
    {
        public override double Area => Edge * Edge;
    }

    sealed class Node(string name, Node? next)
    {
        public readonly string Name = name;
        public readonly Node? Next = next;
    }

    static readonly uint[] Crc = Enumerable.Range(0, 256).Select(n =>
        Enumerable.Range(0, 8).Aggregate((uint)n, (c, _) => (c & 1) != 0 ? 0xEDB88320 ^ c >> 1 : c >> 1)).ToArray();

    static readonly long[][] Pascal = MakePascal(20);
    static readonly int[,] Sobel = { { -1, 0, 1 }, { -2, 0, 2 }, { -1, 0, 1 } };
    static readonly Shape[] Shapes = [new Circle(2), new Square(3)];
    static readonly Func<double, double>[] Curves = [x => x * x, Math.Abs, Scale(7)];
    static readonly Dictionary<string, int> Roman = new(StringComparer.OrdinalIgnoreCase) { ["I"] = 1, ["XL"] = 40 };
    static readonly HashSet<(int, string)> Pairs = [(1, "one"), (2, "two")];

    static int calls;
    static long[] current = [1, 2], next = [0, 0];
    static readonly Random Dice = new(42);
    static readonly List<Quote> History = [];
    static readonly Dictionary<int, string> Names = [];
    static Node? newest;
    static int[]? kept;

    static Func<double, double> Scale(double by) => x => by * x;

    static long[][] MakePascal(int count)
    {
        var rows = new long[count][];
        for (int n = 0; n < count; n++)
        {
            rows[n] = new long[n + 1];
            for (int k = 0; k <= n; k++) rows[n][k] = k == 0 || k == n ? 1 : rows[n - 1][k - 1] + rows[n - 1][k];
        }
        return rows;
    }

    [EntryPoint]
    public static void Tables(long[] results) => Parallel.For(0, results.Length, i =>
        results[i] = Crc[i * 50] + Pascal[19][i] + Sobel[i % 3, 2] + (long)Curves[i % 3](-Shapes[i % 2].Area));

    [EntryPoint]
    public static void Lookups(int n) =>
        Console.WriteLine($"{Roman["xl"] + Roman["i"]} {Pairs.Contains((n, "two"))} {Pairs.Contains((n, "one"))}");

    [EntryPoint]
    public static void Library(int[] values)
    {
        var list = new List<int>();
        foreach (int value in values) list.Add(value * 3 % 7);
        Complex z = Complex.One + Complex.ImaginaryOne * list.Where(x => x > 1).Sum();
        Console.WriteLine($"{string.Join(",", list.OrderBy(x => -x))} {z * z} {new Random(values[0]).Next()} {decimal.One / 3}");
    }

    [EntryPoint]
    public static int Count(int n) => calls += n;

    [EntryPoint]
    public static void Advance(out long value)
    {
        Parallel.For(0, 2, i => next[i] = current[0] + i * current[1]);
        (current, next) = (next, current);
        value = current[1] * 10 + Dice.Next(10);
    }

    [EntryPoint]
    public static void Record(int id, double price)
    {
        History.Add(new Quote(id, price));
        Names[id % 5] = "q" + id;
        newest = new Node(Names[id % 5], id % 4 == 0 ? null : newest);
    }

    [EntryPoint]
    public static void Report()
    {
        var text = new StringBuilder();
        for (Node? node = newest; node is not null; node = node.Next) text.Append(node.Name).Append(' ');
        Console.WriteLine($"{text}{History.Count} {History[^1]} {History.Sum(quote => quote.Price)} {Names[3]}");
    }

    [EntryPoint]
    public static void Print(double x, Side side)
    {
        Console.Write($"é€😀 [{x,10:F2}] [{(float)x,-12:E3}] {x} {(long)x:N0} {(int)x:X4} {x:P1} {side} {side:D}|");
        Console.Write('c');
        Console.WriteLine("{0} {1:0.0} {2} {3}", TimeSpan.FromSeconds(90), 1 / x, x > 0, new string('-', 3));
        Console.WriteLine(Math.Pow(10, 80).ToString("F0"));
    }

    [EntryPoint]
    public static void Refuse(int kind, double amount)
    {
        if (kind == 0) throw new InvalidOperationException($"{amount:F1} is over the limit of {Side.Top}.");
        if (kind == 1) throw new OutOfStock(kind, $"Only {amount} left.");
        if (kind == 2) throw new ArgumentException($"{amount,6} is no amount.", nameof(amount));
        Console.WriteLine($"{kind:Q}");
    }

    [EntryPoint]
    public static void Moment(long[] values) =>
        (values[0], values[1], values[2]) = (Random.Shared.NextInt64(), DateTime.UtcNow.Ticks, Environment.ProcessorCount);

    [EntryPoint]
    public static void Keep(int[] values, out bool hadNone) => (hadNone, kept) = (kept is null, values);
}
