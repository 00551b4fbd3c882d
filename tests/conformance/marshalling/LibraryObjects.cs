using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

// What .NET makes for the host crosses like what the host makes itself.
public class LibraryObjects : Case
{
    public class Part
    {
        public int Weight = 2;
    }

    public sealed class Bolt : Part;

    // The kernel boxes the same enumerator, but takes no such list from the host.
    [EntryPoint]
    public static void Advance(IEnumerator<ushort> given, int[] results)
    {
        IEnumerable<ushort> own = new List<ushort> { 1 };
        foreach (ushort value in own) results[0] += value;
        if (given.MoveNext()) results[0] += given.Current;
    }

    [EntryPoint]
    public static void Total(Dictionary<int, int> table, int[] results)
    {
        foreach (int value in table.Values) results[0] += value;
        foreach (int key in table.Keys) results[0] += key;
    }

    [EntryPoint]
    public static void Ask(IReadOnlyList<Part> parts, IReadOnlyCollection<sbyte> set, IComparer<DayOfWeek>[] orders,
        int[] results)
    {
        (results[0], results[1]) = (parts[0].Weight, set.Count);
        for (int i = 0; i < orders.Length; i++) results[2 + i] = orders[i].Compare(DayOfWeek.Monday, DayOfWeek.Friday);
    }

    [EntryPoint]
    public static void Open(object cell, object times, object day)
    {
        ((StrongBox<int>)cell).Value += (int)day;
        if (times is TimeSpan[] spans) spans[0] = TimeSpan.MaxValue;
    }

    public override void Check(HybRunner runner)
    {
        int[] results = new int[4];
        IEnumerator<ushort> enumerator = new List<ushort> { 10, 20 }.GetEnumerator();
        runner.Bind(Advance)(enumerator, results);
        Expect.True(results[0] == 11 && enumerator.MoveNext() && enumerator.Current == 20, "a boxed enumerator");

        runner.Bind(Total)(new() { [1] = 100, [2] = 200 }, results);
        Expect.Same(314, results[0], "keys and values");

        var reversed = Comparer<DayOfWeek>.Create((first, second) => second - first);
        runner.Bind(Ask)(new[] { new Bolt() }, new sbyte[] { 1, 2, 3, 1 }.ToHashSet(),
            [Comparer<DayOfWeek>.Default, reversed], results);
        Expect.Same([2, 3, -1, 4], results, "collections and comparers behind interfaces");

        var cell = new StrongBox<int>(1);
        var times = new TimeSpan[1];
        runner.Bind(Open)(cell, times, DayOfWeek.Friday);
        Expect.Same((6, TimeSpan.MaxValue), (cell.Value, times[0]), "values behind object");
    }
}
