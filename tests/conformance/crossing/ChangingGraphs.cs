using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Another thread may relink a graph, and write other fields of it, while it crosses. Neither side loses a write.
public class ChangingGraphs : Case
{
    const int Count = 40_000, Launches = 10;

    public sealed class Weight(int value)
    {
        public readonly int[] Values = [value, -value];
    }

    public sealed class Cell
    {
        public Weight Weight = new(1);
        public (int Visits, int Notes) Counts;
    }

    [EntryPoint]
    static void Visit(Cell[] cells) => Parallel.For(0, cells.Length, i =>
    {
        int[] values = cells[i].Weight.Values;
        cells[i].Counts.Visits += 1 + values[0] + values[1];
    });

    public override void Check(HybRunner runner)
    {
        Cell[] cells = [.. Enumerable.Range(0, Count).Select(_ => new Cell())];
        Cell[] others = [.. Enumerable.Range(0, Count).Select(_ => new Cell())];
        var visit = runner.Bind(Visit);
        Task[] launches = [.. new[] { cells, cells, others }.Select(each => Task.Factory.StartNew(() =>
        {
            for (int launch = 0; launch < Launches; launch++) visit(each);
        }, TaskCreationOptions.LongRunning))];
        int rounds = 0;
        for (; !Array.TrueForAll(launches, task => task.IsCompleted); rounds++)
        {
            foreach (Cell cell in cells) (cell.Weight, cell.Counts.Notes) = (new Weight(rounds), cell.Counts.Notes + 1);
            Thread.Yield();
        }
        Task.WaitAll(launches);
        Expect.True(cells.All(cell => cell.Counts == (2 * Launches, rounds)), "the graph that changed");
        Expect.True(others.All(cell => cell.Counts == (Launches, 0)), "a graph beside it");
    }
}
