using System;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// A delegate stays the same one on its way into a kernel and back, however it is bound.
public class HostDelegates : Case
{
    public sealed class Hooks
    {
        public Func<string>? Exact;
        public Func<object>? Wide;
        public Func<short>? Given, Made;
    }

    static Func<short> Constant() => () => 7;

    [EntryPoint]
    public static void Move(Hooks hooks, bool[] same)
    {
        same[0] = hooks.Given == Constant();
        same[1] = EqualityComparer<Func<short>>.Default.Equals(hooks.Given, Constant());
        (hooks.Wide, hooks.Made) = (hooks.Exact, Constant());
    }

    [EntryPoint]
    public static void Call(Func<short>[] functions, short[] results)
    {
        for (int i = 0; i < functions.Length; i++) results[i] = functions[i]();
        (functions[0], functions[1]) = (functions[1], functions[0]);
    }

    public override void Check(HybRunner runner)
    {
        var hooks = new Hooks { Exact = () => "text" };
        bool[] same = new bool[2];
        runner.Bind(Move)(hooks, same);
        Expect.True(hooks.Wide!.Equals(hooks.Exact), "a delegate that the kernel moved has another type");
        Expect.Same(Constant(), hooks.Made, "a lambda that the kernel stored");
        hooks.Given = Constant();
        runner.Bind(Move)(hooks, same);
        Expect.Same([true, true], same, "a lambda of the host against the kernel's");

        short[] counter = [4], results = new short[3];
        Func<short> next = counter.Next, ofNull = ((Hooks?)null).CountMade;
        Func<short>[] functions = [next, ofNull, hooks.CountMade];
        runner.Bind(Call)(functions, results);
        Expect.Same<short>([5, -1, 1, 5], [.. results, counter[0]], "bound extension methods");
        Expect.Same([ofNull, next], functions[..2], "those that the kernel moved");
    }
}

static class HostDelegatesExtensions
{
    public static short Next(this short[] counter) => ++counter[0];

    public static short CountMade(this HostDelegates.Hooks? hooks) =>
        (short)(hooks is null ? -1 : hooks.Made is null ? 0 : 1);
}
