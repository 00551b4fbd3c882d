using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Parallel loops join, and the code between them runs once, in loops and helpers too.
public class LoopsInSequence : Case
{
    static void Each(int count, Action<int> body) => Parallel.For(0, count, body);

    [EntryPoint]
    public static void Relax(int steps, int[] cells, int[] log)
    {
        int[] current = cells, next = new int[cells.Length];
        for (int step = 0; step < steps; step++)
        {
            long total = 0;
            int n = cells.Length;
            Each(n, i => next[i] = (current[(i + 1) % n] * 3 + current[(i + n - 1) % n] + step) % 1000);
            (current, next) = (next, current);
            Each(n, i => Interlocked.Add(ref total, current[i]));
            log[step] += (int)total;
            if (total % 7 == 0) Parallel2D.For(0, 3, 0, 4, (x, y) => Interlocked.Increment(ref log[^1]));
        }
        Each(cells.Length, i => cells[i] = current[i]);
    }

    [EntryPoint]
    public static void Centre(int[] cells)
    {
        int first = cells[0];
        Parallel.For(0, cells.Length, i => cells[i] -= first);
    }

    [EntryPoint]
    public static unsafe void SharesItsStack(int[] cells)
    {
        int sum = 0;
        int* counts = stackalloc int[4], total = &sum;
        for (int k = 0; k < 4; k++) counts[k] = 0;
        Parallel.For(0, cells.Length, i =>
        {
            Interlocked.Increment(ref counts[cells[i] & 3]);
            Interlocked.Add(ref *total, cells[i]);
        });
        cells[0] = counts[0] * 3 + counts[3] + sum;
    }

    [EntryPoint]
    public static void KeepsWhatIterationsMake(int[] cells)
    {
        var rows = new int[cells.Length][];
        Parallel.For(0, rows.Length, i => rows[i] = [cells[i], i, cells[i] ^ i]);
        Parallel.For(0, rows.Length, i => Parallel.For(0, 3, k => Interlocked.Add(ref cells[i], rows[^(i + 1)][k])));
    }

    [EntryPoint]
    public static void OtherLoops(int[] cells, List<int> picks)
    {
        int sum = 0;
        Parallel.ForEach(picks, pick => cells[pick] = -pick);
        Parallel.For(0, cells.Length, () => 0, (i, _, own) => own + cells[i], own => Interlocked.Add(ref sum, own));
        Parallel.Invoke(() => cells[0] = sum, () => cells[1] = ~sum);
    }

    [EntryPoint]
    public static void Once(int[] cells) => cells[5]++;

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.SetDistrib(7, 96).Wrap(this);
        int[] want = [.. Enumerable.Range(0, 20_001).Select(k => k * 37 % 1000 + 5)], got = [.. want];
        int[] wantLog = new int[30], gotLog = new int[30];
        void Compare(string what, Action direct, Action launched)
        {
            direct();
            launched();
            Expect.Same(want, got, what);
        }
        Compare("Relax", () => Relax(29, want, wantLog), () => kernels.Relax(29, got, gotLog));
        Expect.Same(wantLog, gotLog, "log");
        Compare("Centre", () => Centre(want), () => kernels.Centre(got));
        Compare("stack", () => SharesItsStack(want), () => kernels.SharesItsStack(got));
        Compare("rows", () => KeepsWhatIterationsMake(want), () => kernels.KeepsWhatIterationsMake(got));
        List<int> picks = [9, 40, 77];
        Compare("other", () => OtherLoops(want, picks), () => kernels.OtherLoops(got, picks));
        Compare("Once", () => Once(want), () => kernels.Once(got));
    }
}
