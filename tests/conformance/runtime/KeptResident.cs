using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// KeepResident leaves an array or a graph on the device until it is refreshed or disposed, on every flavor alike.
public class KeptResident : Case
{
    public sealed class Cell
    {
        public Cell Next;
        public long Visits;
        public int[] History = new int[2];
    }

    [EntryPoint]
    public static void Increase(int[] values) => Parallel.For(0, values.Length, i => values[i]++);

    [EntryPoint]
    public static void Negate(Span<int> values)
    {
        foreach (ref int value in values) value = -value;
    }

    [EntryPoint]
    public static void Visit(Cell cell, Cell next)
    {
        cell.History[1] += (int)++cell.Visits;
        cell.Next = next;
    }

    public override void Check(HybRunner runner)
    {
        var increase = runner.Bind(Increase);
        int[] values = [1, 2, 3];
        using (ResidentGraph kept = runner.KeepResident(values))
        {
            increase(values);
            increase(values);
            Expect.Same([1, 2, 3], values, "before a refresh");
            kept.RefreshHost();
            Expect.Same([3, 4, 5], values, "after a refresh");
            values[0] = 50;
            kept.RefreshDevice();
            increase(values);
            runner.Bind(Negate)(values.AsSpan(2));
            Expect.Throws<InvalidOperationException>(() => runner.KeepResident(values), "already");
        }
        Expect.Same([51, 5, -6], values, "after disposal");
        increase(values);
        Expect.Same([52, 6, -5], values, "copied as usual again");

        using (ResidentGraph kept = runner.KeepResident(values))
        {
            for (int round = 0; round < 2; round++) runner.Bind(Negate)(values);
            Array.Clear(values);
            kept.RefreshHost();
            Expect.Same([0, 0, 0], values, "the host's writes, where kernels changed nothing");
        }

        var visit = runner.Bind(Visit);
        Cell inner = new(), outer = new() { Next = inner }, stranger = new();
        using (runner.KeepResident(outer))
        {
            visit(inner, outer);
            visit(inner, outer);
            Expect.Same(0, inner.Visits, "an inner object before a refresh");
            visit(stranger, inner);
            Expect.True(stranger.Next == inner, "a reference into the kept graph comes back");
            visit(outer, stranger);
        }
        Expect.Same((2L, 3, 1L), (inner.Visits, inner.History[1], outer.Visits), "the graph after disposal");
        Expect.True(inner.Next == outer && outer.Next == stranger, "references that kernels stored");
    }
}
