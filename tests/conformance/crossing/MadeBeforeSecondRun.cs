using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// A GPU runs a launch again if it faults in an array that it was to fill. All else must happen once.
public class MadeBeforeSecondRun : Case
{
    const int Count = 40_000, Stop = 30_000;

    public sealed class Cell
    {
        public int Value;
        public Cell? Next;
    }

    [EntryPoint]
    static void Fill(int[] filled, int[] divisors, Cell[] cells, List<string> log)
    {
        Console.WriteLine($"start {log.Count}");
        log.Add($"of {filled.Length}");
        for (int i = 0; i < filled.Length; i++)
        {
            filled[i] = 12 / divisors[i];
            cells[i].Next = new Cell { Value = ++cells[i].Value, Next = cells[i ^ 1] };
        }
    }

    public override void Check(HybRunner runner)
    {
        int[] filled = [.. Enumerable.Repeat(-1, Count)];
        int[] divisors = [.. Enumerable.Range(0, Count).Select(i => i == Stop ? 0 : 3)];
        Cell[] cells = [.. Enumerable.Range(0, Count).Select(i => new Cell { Value = i })];
        List<string> log = [];
        TextWriter console = Console.Out, printed = new StringWriter();
        Console.SetOut(printed);
        try
        {
            Expect.Throws<DivideByZeroException>(() => runner.Bind(Fill)(filled, divisors, cells, log));
        }
        finally
        {
            Console.SetOut(console);
        }
        Expect.Same(("start 0", $"of {Count}"), (printed.ToString()!.Trim(), log.Single()), "the texts");
        Expect.Same([.. Enumerable.Range(0, Count).Select(i => i < Stop ? 4 : -1)], filled, "the array");
        for (int i = 0; i < Count; i++)
        {
            Expect.True(cells[i] is var cell && i < Stop
                ? (cell.Value, cell.Next!.Value, cell.Next.Next) == (i + 1, i + 1, cells[i ^ 1])
                : (cell.Value, cell.Next) == (i, null), $"cell {i}");
        }
    }
}
