using System;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Bind takes a delegate to an entry point, however it was made.
public class DelegateForms : Case
{
    public class Filter
    {
        public int Amount = 3;

        [EntryPoint]
        public virtual void Apply(int[] values) => values[0] = Amount;
    }

    sealed class Doubler : Filter
    {
        [EntryPoint]
        public override void Apply(int[] values) => values[0] = 2 * Amount;
    }

    static void FillWith<T>(HybRunner runner, T[] values, T value) =>
        runner.Bind([EntryPoint] static (T[] to, T one) => { to[0] = one; })(values, value);

    public override void Check(HybRunner runner)
    {
        int[] got = new int[3];
        runner.Bind([EntryPoint] (int[] to) => { Parallel.For(0, to.Length, i => to[i] = i); })(got);
        Expect.Same([0, 1, 2], got, "a lambda");
        runner.Bind([EntryPoint] static ([In] int[] from, int[] to, int at) => { to[at] = from[0]; })([7], got, 1);
        Expect.Same([0, 7, 2], got, "a static lambda with directions");
        int captured = 5;
        runner.Bind([EntryPoint] (int[] to) => { to[0] = captured++; })(got);
        Expect.Same((5, 6), (got[0], captured), "a lambda that captures");
        FillWith(runner, got, 8);
        Expect.Same(8, got[0], "a lambda in a generic method");

        [EntryPoint]
        static void Local(int[] to) => to[0] = 9;
        runner.Bind(new Action<int[]>(new Filler(Local)))(got);
        Expect.Same(9, got[0], "a local function behind another delegate");

        runner.Bind(got.AddEverywhere)(1);
        Expect.Same([10, 8, 3], got, "an extension method");

        var open = runner.Bind(typeof(Filter).GetMethod(nameof(Filter.Apply))!.CreateDelegate<Action<Filter, int[]>>());
        open(new Filter(), got);
        Expect.Same(3, got[0], "an open delegate");
        open(new Doubler { Amount = 6 }, got);
        Expect.Same(12, got[0], "an open delegate to an override");
    }

    delegate void Filler(int[] to);
}

static class DelegateFormsExtensions
{
    [EntryPoint]
    public static void AddEverywhere(this int[] values, int amount) =>
        Parallel.For(0, values.Length, i => values[i] += amount);
}
