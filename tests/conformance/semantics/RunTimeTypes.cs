using System;
using System.Collections;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

// A delegate or an array keeps the type that it was made with, whatever variable holds it.
public class RunTimeTypes : FaultCase
{
    enum Colour { Red, Green }

    public class Shape;
    public class Square : Shape;

    static string Name() => "name";
    static void Take(object value) { }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static object Hide(object value) => value;

    [EntryPoint]
    public static void Delegates(Func<object> given, Func<object>?[] stored, bool[] results)
    {
        Func<string> narrow = Name;
        Func<object> widened = narrow, wide = new(Name);
        Action<string> taken = new Action<object>(Take);
        results[0] = widened == wide;
        results[1] = widened.Equals(wide);
        results[2] = given == widened;
        results[3] = given == wide;
        results[4] = given.GetType() == typeof(Func<string>);
        results[5] = widened.GetType() == wide.GetType();
        results[6] = taken == new Action<string>(Take);
        results[7] = taken.GetType() == typeof(Action<object>);
        results[8] = stored[0] == stored[1];
        stored[0] = widened;
        stored[1] = wide;
        results[9] = Array.IndexOf(stored, wide) == 1;
    }

    [EntryPoint]
    public static void Arrays(int[] given, int[,] grid, int[][] rows, Shape[] shapes, Type[] types)
    {
        int[] made = (int[])Hide(new Colour[2]);
        types[0] = given.GetType();
        types[1] = made.GetType();
        types[2] = Hide(made).GetType();
        types[3] = made.Clone().GetType();
        types[4] = made[1..].GetType();
        types[5] = grid.GetType();
        types[6] = Hide(grid).GetType();
        types[7] = rows.GetType();
        types[8] = shapes[1..].GetType();
        types[9] = Hide(shapes[0]).GetType();
        types[10] = Hide(new float[1]).GetType();
    }

    [EntryPoint]
    public static void Untyped(int way, int[] numbers, bool[] results) =>
        results[0] = way == 0 ? ((IList)numbers)[0] is int : Hide(numbers).ToString() == "System.Int32[]";

    public override void Check(HybRunner runner)
    {
        foreach (Func<object> given in new Func<object>[] { new Func<string>(Name), new Func<object>(Name) })
        {
            bool[] want = new bool[10], got = new bool[10];
            var stored = new Func<object>[2];
            Delegates(given, new Func<object>[2], want);
            runner.Bind(Delegates)(given, stored, got);
            Expect.Same(want, got, $"with a {given.GetType()}");
            Expect.Same([typeof(Func<string>), typeof(Func<object>)], [stored[0].GetType(), stored[1].GetType()]);
        }

        int[] unsigned = (int[])Hide(new uint[1]);
        Type[] wantTypes = new Type[11], gotTypes = new Type[11];
        var (grid, rows) = ((int[,])Hide(new Colour[1, 1]), (int[][])Hide(new uint[1][]));
        Arrays(unsigned, grid, rows, new Square[] { new() }, wantTypes);
        runner.Bind(Arrays)(unsigned, grid, rows, new Square[] { new() }, gotTypes);
        Expect.Same(wantTypes, gotTypes);

        for (int way = 0; way < 2; way++)
        {
            bool[] results = [false];
            runner.Bind(Untyped)(way, new int[1], results);
            Expect.True(results[0], $"way {way} with an int[]");
            Expect.Same(typeof(NotSupportedException), Thrown(() => runner.Bind(Untyped)(way, unsigned, results)));
        }
    }
}
