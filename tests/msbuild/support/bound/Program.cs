using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using Hybridizer.Runtime.CUDAImports;

// Usage: bound launches | plugin PATH | wrap | dynamic
Check(!RuntimeFeature.IsDynamicCodeSupported, "dynamic code is on");
HybRunner runner = HybRunner.OMP();
int[] values = [1, 2, 3];
switch (args[0])
{
    case "launches":
        CheckObjects();
        CheckResidentData();
        break;
    case "plugin":
        Assembly plugin = new AssemblyLoadContext("plugin", isCollectible: true).LoadFromAssemblyPath(args[1]);
        Check(plugin.GetType("Plugin")!.GetMethod("Run")!.Invoke(null, [runner]) is 42, "a plug-in");
        break;
    case "wrap":
        runner.Wrap(typeof(Kernels));
        break;
    case "dynamic":
        ((dynamic)runner).Count(1);
        break;
}
Console.WriteLine("all is right");

void CheckObjects()
{
    var square = new Square();
    runner.Bind(Kernels.Scale)(values, square, out int last);
    Check(values is [9, 18, 27] && last == 27, "an abstract class, a span and an out parameter");
    runner.Bind(square.KeepBase)();
    Check(square.Kept!() == 3, "a delegate to a base's method");

    var look = runner.Bind(Kernels.Look);
    look(values, false);
    Check(Kernels.Total == 0, "a static constructor that no launch has come to");
    look(values, true);
    Check(values[0] == 7 && Kernels.Total == 100, "a static constructor on trial");

    runner.For(0, 3, i => values[i] += last);
    Check(runner.Run(() => (values, values[0])) == (values, 34), "inline kernels and a result");
}

void CheckResidentData()
{
    using var numbers = new IntResidentArray(4);
    var increment = runner.Bind(Kernels.Increment);
    using HybRecording recording = runner.Record(() => increment(numbers));
    recording.Replay();
    recording.Replay();
    Check(runner.Sum(numbers) == 8, "a recording and a primitive");

    var square = new Square();
    using (ResidentGraph kept = runner.KeepResident(square))
    {
        runner.Bind(square.Grow)();
        kept.RefreshHost();
    }
    Check(square.Size() == 16, "a kept graph");
}

static void Check(bool holds, string what)
{
    if (!holds) throw new InvalidOperationException($"wrong: {what}");
}

abstract class Shape
{
    protected int side = 3;

    public virtual int Size() => side;
}

sealed class Square : Shape
{
    public Func<int>? Kept;

    public override int Size() => side * side;

    [EntryPoint]
    public void KeepBase() => Kept = base.Size;

    [EntryPoint]
    public void Grow() => side++;
}

static class Table
{
    public static readonly int First = 7;

    static Table() => Kernels.Total += 100;
}

static class Kernels
{
    public static int Total;

    [EntryPoint]
    public static void Count(int amount) => Total += amount;

    [EntryPoint]
    public static void Scale(Span<int> values, Shape shape, out int last)
    {
        for (int i = 0; i < values.Length; i++) values[i] *= shape.Size();
        last = values[^1];
    }

    [EntryPoint]
    public static void Look(int[] values, bool isWanted)
    {
        if (isWanted) values[0] = Table.First;
    }

    [EntryPoint]
    public static void Increment(IntResidentArray values) => Parallel.For(0, 4, i => values[i]++);
}
