using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// What kernels make and store in a kept graph, or in a large one, comes back, and later launches can follow it.
public class KeptGraphGrows : Case
{
    public sealed class Cell
    {
        public int Value;
        public Cell Next;
        public string Label;
    }

    [EntryPoint]
    static void Append(List<Cell> cells, Cell outside) =>
        cells.Add(outside.Next = new Cell { Value = cells[^1].Value + 1, Next = cells[^1], Label = "new" });

    [EntryPoint]
    static void Extend(Cell[] cells) => Parallel.For(0, cells.Length, i =>
    {
        cells[i].Next = new Cell { Value = (cells[i].Next?.Value ?? i) + 1, Next = cells[i ^ 1] };
    });

    public override void Check(HybRunner runner)
    {
        List<Cell> list = [new Cell()];
        var outside = new Cell();
        using (runner.KeepResident(list))
        {
            for (int round = 0; round < 20; round++) runner.Bind(Append)(list, outside);
        }
        Expect.Same([.. Enumerable.Range(0, 21)], list.Select(cell => cell.Value).ToArray(), "a list that grew");
        Expect.True(outside.Next == list[^1] && list[^1].Next == list[^2] && list[1].Label == "new", "its references");

        Cell[] cells = [.. Enumerable.Range(0, 50_000).Select(_ => new Cell())];
        runner.Bind(Extend)(cells);
        using (runner.KeepResident(cells))
        {
            for (int round = 0; round < 2; round++) runner.Bind(Extend)(cells);
        }
        Expect.True(Enumerable.Range(0, cells.Length).All(i => cells[i].Next.Value == i + 3
            && cells[i].Next.Next == cells[i ^ 1]), "new objects in a large graph");
    }
}
