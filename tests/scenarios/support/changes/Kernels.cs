// Each number is here once, so that a test can name the place that it changes.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

static class Early
{
    // A lambda in an earlier class makes a rewriter renumber all the methods after it.
    public static Func<int> Later(int x) => () => x;
}

interface IRule { void Apply(int[] a); }

class Rule : IRule
{
    [EntryPoint] void IRule.Apply(int[] a) => a[0] += 101;
}

class Shape
{
    readonly int side;
    public Shape() => side = 102;
    public int Side { get; set; }
    public virtual int Area() => side;
}

class Square : Shape
{
    public override int Area() => 103;
}

/* class Circle : Shape { public override int Area() => 3; } */

interface ISeries { int At(int index); }

class Numbers : ISeries { public int At(int index) => index + 123; }

class Squares : ISeries { public int At(int index) => index * index; }

class Holder
{
    public readonly Func<long, long> Map;
    public Holder() => Map = x => x + 120;
}

class Box<T>
{
    [EntryPoint] public static void Put(int[] a, T value) => a[0] += 104;
    [EntryPoint] public static void Put(int[] a, int value) => a[0] += 105;
}

static class Kernels
{
    public static int Scale = 2;

    static ReadOnlySpan<byte> Table => [106, 1, 2, 3, 4];

    [EntryPoint] public static void Add(int[] a) => Parallel.For(0, a.Length, i => a[i] += 107);
    [EntryPoint] public static void Multiply(int[] a) => Parallel.For(0, a.Length, i => a[i] *= 108);
    [EntryPoint] public static void Idle(int[] a) => Parallel.For(0, a.Length, i => { /* Scale++; */ });
    [EntryPoint] public static void Over(int[] a, long x) => a[0] += 109;
    [EntryPoint] public static void Over(int[] a, ref long x) => a[0] += 110;
    [EntryPoint] public static void Over<T>(int[] a, T[,] x) => a[0] += 111;
    [EntryPoint] public static void Helped(int[] a) => a[0] = Helper(a[0]) * Scale;
    [EntryPoint] public static void Looked(int[] a) => a[0] = Table[a[0] % 5];
    [EntryPoint] public static void Made(int[] a) => a[0] = new Shape().Area();
    [EntryPoint] public static void Measured(int[] a, Shape shape) => a[0] = shape.Area();
    [EntryPoint] public static void Mapped(int[] a, Func<int, int> map) => a[0] = map(a[0]);
    [EntryPoint] public static void Held(int[] a, Holder holder) => a[0] = (int)holder.Map(a[0]);
    [EntryPoint] public static void Summed(int[] a) => a[0] = Total(new Numbers(), x => x + 121);
    [EntryPoint] public static void Doubled(int[] a) => a[0] = Total(new Squares(), x => x + 122);
    [EntryPoint] public static void Stepped(int[] a) => a[0] = Library.Step(a[0]);
    [EntryPoint] public static void Paired(int[] a, Pair pair) => a[0] = pair.Second;
    [EntryPoint] public static void Counted(int[] a, Counter counter) => a[0] = counter.Next(a[0]);
    [EntryPoint] public static void Listed(int[] a, List<int> list) => a[0] = list[1];
    [EntryPoint] public static void Shifted(int[] a) => a[0] = Shift((short)a[0], 17);
    [EntryPoint] public static void Resident(IntResidentArray a) => a[0] += 112;
    /* [EntryPoint] public static void Added(int[] a) => a[0] = 1; */

    [EntryPoint]
    public static void Branched(int[] a)
    {
        int Local(int x) => x switch { 0 => 5, 1 => 6, 2 => 9, _ => x + 114 };
        for (int i = 0; i < 3; i++)
        {
            try { if (a[0] > i) a[0] = Local(a[0]); }
            finally { a[0]++; }
        }
    }

    static int Helper(int x)
    {
        /* Console.Write(""); */
        return x + 115;
    }

    static int Total(ISeries series, Func<int, int> map) => map(series.At(1)) + map(series.At(2));

    static int Offset() => 118;

    static T Shift<T>(T x, int by) where T : System.Numerics.IShiftOperators<T, int, T> => x >> by;

    public static int HostOnly() => 116;

    public static Func<int, int> Map()
    {
        GC.KeepAlive(117);
        /* if (Scale > 0) return x => -x; */
        return x => x + Offset();
    }

    public static int Pick(HybRunner runner, int[] a, bool isFirst)
    {
        Func<int> first = () => a[0] + 125, second = () => a[0] + 127;
        return runner is null ? (isFirst ? first : second)() : runner.Run(isFirst ? first : second);
    }

    public static int Fold(HybRunner runner, int[] a)
    {
        Func<int, int, int> combine = (x, y) => Math.Max(x, y) | 119;
        using var values = new IntResidentArray(a.Length);
        for (int i = 0; i < a.Length; i++) values[i] = a[i];
        return runner is null ? combine(a[0], a[1]) : runner.Reduce(values, 0, combine);
    }

    public static Shape AnyShape()
    {
        /* if (Scale > 0) return new Circle(); */
        return new Square();
    }
}
