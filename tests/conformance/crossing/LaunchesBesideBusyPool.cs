using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A launch waits for no thread of the pool, since all of those may be waiting for it.
public class LaunchesBesideBusyPool : Case
{
    public sealed class Cell
    {
        public int Value;
    }

    [EntryPoint]
    static void Add(Cell[] cells) => Parallel.For(0, cells.Length, i => cells[i].Value += i);

    public override void Check(HybRunner runner)
    {
        Cell[] cells = [.. Enumerable.Range(0, 200_000).Select(_ => new Cell())];
        var add = runner.Bind(Add);
        var launcher = new Thread(() => add(cells));
        using var released = new ManualResetEventSlim();
        Task[] busy = [.. Enumerable.Range(0, 1000).Select(_ => Task.Run(() => released.Wait()))];
        launcher.Start();
        bool hasEnded = launcher.Join(TimeSpan.FromSeconds(30));
        released.Set();
        launcher.Join();
        Task.WaitAll(busy);
        Expect.True(hasEnded, "the launch waited for the pool");
        Expect.Same([.. Enumerable.Range(0, cells.Length)], cells.Select(cell => cell.Value).ToArray());
    }
}
