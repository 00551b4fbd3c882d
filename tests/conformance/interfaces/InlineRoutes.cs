using System;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

/// <summary>The build follows a delegate to runner.For, and takes no other lambda for a kernel.</summary>
public sealed class InlineRoutes : Case
{
    static readonly int[] Marks = new int[1];
    static readonly Action<int> Kept = static i => Marks[i] = 1;

    public override void Check(HybRunner runner)
    {
        void Marked(int want, Action<int> body)
        {
            runner.For(0, 1, body);
            Expect.Same(want, Marks[0]);
        }

        Action<int> onHost = i => System.IO.File.Exists($"{i}");
        onHost(0);
        Marked(1, Kept);
        Marked(2, Two);
        Marked(3, Choose(Marks[0] == 2));
        Marked(4, Choose(false));
        Marked(5, Marks.InlineRoutesFive);
        InlineRoutesBase derived = new InlineRoutesDerived();
        Marked(7, derived.Mark);
        Marked(1, new Action<int>(Kept));

        List<int> items = [1];
        runner.Run(items.Clear);
        Expect.Same(0, items.Count, "a method of .NET");

        var steps = new Dictionary<string, Action<long>>
        {
            ["add"] = i => Marks[i] += 10,
            ["save"] = i => System.IO.File.Exists($"{i}"),
        };
        IInlineRoutesBackend backend = new InlineRoutesBackend(runner);
        backend.Once(steps["add"]);
        Expect.Same(11, Marks[0]);

        List<object> hidden = [(Action<int>)(i => Marks[i] = -1)];
        Expect.Throws<EntryPointNotFoundException>(() => Marked(0, (Action<int>)hidden[0]),
            "InlineRoutes.Check.For", "Write the lambda in the call");
        Expect.Throws<ArgumentException>(() => Marked(0, Kept + Kept), "one lambda");
        Expect.Throws<ArgumentNullException>(() => Marked(0, null));
    }

    internal static void Set(int index, int value) => Marks[index] = value;

    static void Two(int i) => Marks[i] = 2;

    static Action<int> Choose(bool isFirst) => isFirst ? i => Marks[i] = 3 : i => Marks[i] = 4;
}

static class InlineRoutesExtensions
{
    public static void InlineRoutesFive(this int[] marks, int i) => marks[i] = 5;
}

class InlineRoutesBase
{
    public virtual void Mark(int i) => InlineRoutes.Set(i, 6);
}

sealed class InlineRoutesDerived : InlineRoutesBase
{
    public override void Mark(int i) => InlineRoutes.Set(i, 7);
}

interface IInlineRoutesBackend
{
    void Once(Action<long> body);
}

sealed class InlineRoutesBackend(HybRunner runner) : IInlineRoutesBackend
{
    void IInlineRoutesBackend.Once(Action<long> body) => runner.For(0L, 1L, body);
}
