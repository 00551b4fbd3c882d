using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// What no handler takes runs the finally blocks on its way, and comes to the host with all that it holds.
public class UncaughtExceptions : Case
{
    sealed class BadCell(int row, int[] cells, Exception inner) : Exception("bad cell", inner)
    {
        public int Row => row;
        public int[] Cells => cells;
        public List<int> Tried { get; } = [row, row + 1];
    }

    readonly struct Busy : IDisposable
    {
        readonly int[] flags;
        public Busy(int[] flags) => (this.flags = flags)[0]++;
        public void Dispose() => flags[0] += 10;
    }

    static int Read(int way, int[] cells) => way switch
    {
        0 => cells[7],
        1 => throw new ArgumentException("not a way", nameof(way)),
        _ => throw new System.IO.InvalidDataException($"way {way}"),
    };

    [EntryPoint]
    static void Cleans(int way, int[] cells, int[] flags)
    {
        using var busy = new Busy(flags);
        cells[0] = Read(way, cells);
    }

    [EntryPoint]
    static void Wraps(int[] cells, Exception prepared, Exception[] kept) => Parallel.For(0, cells.Length, i =>
    {
        try { cells[i] = 12 / cells[i]; }
        catch (DivideByZeroException error)
        {
            kept[0] = error;
            throw prepared ?? new BadCell(i, cells, error);
        }
    });

    static TException Caught<TException>(Action launch) where TException : Exception
    {
        try { launch(); }
        catch (TException error) { return error; }
        throw new Mismatch($"no {typeof(TException).Name} was thrown");
    }

    public override void Check(HybRunner runner)
    {
        int[] flags = [0], cells = [1, 2, 0];
        var cleans = runner.Bind(Cleans);
        Expect.Throws<IndexOutOfRangeException>(() => cleans(0, cells, flags), "Index 7", "UncaughtExceptions.cs(27,");
        Expect.Same("way", Caught<ArgumentException>(() => cleans(1, cells, flags)).ParamName);
        Expect.Throws<System.IO.InvalidDataException>(() => cleans(2, cells, flags), "way 2");
        Expect.Same(33, flags[0], "flags");

        var kept = new Exception[1];
        BadCell bad = Caught<BadCell>(() => runner.Bind(Wraps)(cells, null, kept));
        Expect.True(bad is { Row: 2, Tried: [2, 3] } && bad.Cells == cells, "the fields");
        Expect.True(bad.InnerException is DivideByZeroException && bad.InnerException == kept[0], "the inner one");
        Expect.Same(new DivideByZeroException().Message, kept[0].Message);
        Expect.True(bad.Message.StartsWith("bad cell. At ") && bad.Message.Contains(".cs(46,"), bad.Message);
        var prepared = new TimeoutException();
        Expect.True(Caught<TimeoutException>(() => runner.Bind(Wraps)(cells, prepared, kept)) == prepared, "identity");
    }
}

// A parallel loop wraps its exception for the kernel's own handlers, and ends before they run.
public class LoopsUnderHandlers : Case
{
    static void Invert(int[] values) => Parallel.For(0, values.Length, i => values[i] = 60 / values[i]);

    [EntryPoint]
    static void Recovers(int[] values, int[] outcome)
    {
        try { Invert(values); }
        catch (DivideByZeroException) { outcome[0] = 1; }
        catch (AggregateException error) { outcome[0] = error.InnerException is DivideByZeroException ? 2 : 3; }
    }

    [EntryPoint]
    static void Cleans(int[] values, int[] outcome)
    {
        try { Invert(values); }
        finally { outcome[0] = 4; }
        outcome[0] = 5;
    }

    [EntryPoint]
    static void Counts(int[] values, int[] outcome) => Parallel.For(0, values.Length, i =>
    {
        try { Parallel.For(0, 2, j => _ = values[i + j]); }
        catch (AggregateException) { Interlocked.Increment(ref outcome[0]); }
    });

    [EntryPoint]
    static void Pads(int[] source, int[] target) => Parallel.For(0, target.Length, i =>
    {
        try { target[i] = i % 5 == 0 ? throw new FormatException() : source[i]; }
        catch (IndexOutOfRangeException) { target[i] = -1; }
        catch (FormatException) { target[i] = -2; }
    });

    public override void Check(HybRunner runner)
    {
        // Only the first length passes the guard of the tuned loop.
        foreach (int length in new[] { 100, 61 })
        {
            int[] source = [.. Enumerable.Range(7, length)], want = new int[100], got = new int[100];
            Pads(source, want);
            runner.Bind(Pads)(source, got);
            Expect.Same(want, got);
        }

        int[] values = [1, 2, 3], outcome = [0];
        runner.Bind(Counts)(values, outcome);
        Expect.Same(1, outcome[0]);
        runner.Bind(Cleans)(values, outcome);
        runner.Bind(Recovers)(values, outcome);
        Expect.Same([1, 2, 3, 5], [.. values, outcome[0]]);
        values[1] = 0;
        runner.Bind(Recovers)(values, outcome);
        Expect.Same(2, outcome[0]);
        Expect.Throws<DivideByZeroException>(() => runner.Bind(Cleans)(values, outcome), "Invert");
        Expect.Same(4, outcome[0]);
    }
}
