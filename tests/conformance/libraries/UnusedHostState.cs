using System;
using System.IO;
using System.Linq.Expressions;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// What the host cannot hand to a kernel matters only on a path that uses it: a delegate that was compiled at
// run time, an event with such a handler, a class whose initialiser throws.
public class UnusedHostState : Case
{
    public sealed class Hooks
    {
        public Action<int> Progress, Copy;
        public Func<int, int> Compiled;
    }

    static class Settings
    {
        internal static readonly int Level = File.ReadAllText("no/such/settings").Length;
    }

    [EntryPoint]
    public static void Run(int[] results, Hooks hooks, int path)
    {
        hooks.Copy = hooks.Progress;
        Parallel.For(0, results.Length, i =>
        {
            if (path == 1) hooks.Progress?.Invoke(i);
            results[i] = path == 2 ? hooks.Compiled(i) : path == 3 ? Settings.Level : i;
        });
    }

    public override void Check(HybRunner runner)
    {
        var run = runner.Bind(Run);
        ParameterExpression x = Expression.Parameter(typeof(int));
        var hooks = new Hooks { Progress = _ => { }, Compiled = Expression.Lambda<Func<int, int>>(x, x).Compile() };
        hooks.Progress += _ => { };
        int[] got = new int[3];
        run(got, hooks, 0);
        Expect.Same([0, 1, 2], got);
        Expect.True(ReferenceEquals(hooks.Copy, hooks.Progress), "the event comes back as itself");
        run(got, hooks, 1);
        hooks.Progress += Expression.Lambda<Action<int>>(x, x).Compile();
        // Without dynamic code, an expression becomes a delegate to its interpreter.
        string reason = System.Runtime.CompilerServices.RuntimeFeature.IsDynamicCodeSupported
            ? "was not compiled" : "is bound to a";
        Expect.Throws<NotSupportedException>(() => run(got, hooks, 1), reason);
        Expect.Throws<NotSupportedException>(() => run(got, hooks, 2), reason, "State.cs(29,");
        Expect.Throws<TypeInitializationException>(() => run(got, hooks, 3));
    }
}
