using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

/// <summary>What a lambda captures crosses to runner.For and runner.Run, wherever C# keeps it.</summary>
public sealed class InlineLoops : Case
{
    const int N = 100;

    readonly int[] own = new int[N];
    int scale = 3;

    public override void Check(HybRunner runner)
    {
        Forms(runner);
        Scopes(runner);
        Assignments(runner);
        SharedClosure(runner);
        Recording(runner);
        runner.For(0, N, i => own[i] = i * scale);
        Expect.Same(Table(i => i * 3), own, "this");
        Expect.Same(Table(i => i + 7), Later(runner, 7).Result, "async method");
        Expect.Same([1, 3, 6], Totals(runner).ToArray(), "iterator");
        Expect.Same([2.5, 2.5], Repeat(runner, 2.5), "generic method");
        Expect.Same(["a", "a"], Repeat(runner, "a"), "shared generic method");
        Expect.Same([own, own], Repeat(runner, own), "another of the same code");
    }

    static int[] Table(Func<int, int> value) => Enumerable.Range(0, N).Select(value).ToArray();

    static void Forms(HybRunner runner)
    {
        var values = new int[N];
        runner.For(0, N, i => values[i] = i);
        runner.For(1L << 40, (1L << 40) + N, i => values[i - (1L << 40)] += (int)(i >> 40));
        runner.For(5, 5, i => values[i] = -1);
        runner.Run(() => Parallel.For(0, N, i => values[i] *= 2));
        Expect.Same(Table(i => 2 * i + 2), values);

        runner.For(1, 4, 2, 25, (row, column) => values[row * 25 + column] = row * 1000 + column);
        Expect.Same(Table(i => i >= 25 && i % 25 >= 2 ? i / 25 * 1000 + i % 25 : 2 * i + 2), values, "rectangle");
        Expect.Throws<IndexOutOfRangeException>(() => runner.For(0, N + 1, i => values[i] = 0), "InlineLoops.cs(45,");
    }

    // The closure also has what no kernel could take.
    static void Scopes(HybRunner runner)
    {
        using var sums = new IntResidentArray(N);
        using var log = new System.IO.StringWriter();
        Action note = () => log.Write(sums.Count);
        (int Add, int Times) rule = (1, 2);
        for (int round = 0; round < 3; round++)
        {
            int step = round * 10;
            int Next(int value) => value * rule.Times + rule.Add + step + round;
            runner.For(0, N, i => sums[i] = Next(sums[i]));
            rule.Add++;
        }
        note();
        Expect.Same((1 * 2 + 13) * 2 + 25, sums[N - 1]);
    }

    static void Assignments(HybRunner runner)
    {
        int[] values = Table(i => i), made = null;
        int total = 5, limit = 50;
        bool found = false;
        runner.For(0, N, i =>
        {
            Interlocked.Add(ref total, values[i]);
            if (values[i] == limit) found = true;
        });
        runner.Run(() => { made = [total, limit++]; });
        Expect.Same([4955, 50, 51, 1], [made[0], made[1], limit, found ? 1 : 0]);
    }

    // The kernel's own code only reads the variable.
    static void SharedClosure(HybRunner runner)
    {
        int count = 0;
        InlineLoopsBump bump = by => count += by;
        Expect.Same(4, runner.Run(() =>
        {
            bump(4);
            return count;
        }));
        Expect.Same(4, count);
    }

    // Each launch keeps the values that its variables had.
    static void Recording(HybRunner runner)
    {
        using IntResidentArray first = new(N), second = new(N);
        var (from, to) = (first, second);
        using HybRecording steps = runner.Record(() =>
        {
            for (int step = 1; step <= 3; step++)
            {
                runner.For(0, N, i => to[i] = from[i] * 2 + step);
                (from, to) = (to, from);
            }
        });
        steps.Replay();
        Expect.Same(11, second[N - 1], "recording");
    }

    static async Task<int[]> Later(HybRunner runner, int offset)
    {
        var values = new int[N];
        await Task.Yield();
        runner.For(0, N, i => values[i] = i + offset);
        return values;
    }

    static IEnumerable<int> Totals(HybRunner runner)
    {
        var total = new int[1];
        for (int term = 1; term <= 3; term++)
        {
            runner.Run(() => { total[0] += term; });
            yield return total[0];
        }
    }

    static T[] Repeat<T>(HybRunner runner, T value)
    {
        var copies = new T[2];
        runner.For(0, 2, i => copies[i] = value);
        return copies;
    }
}

delegate void InlineLoopsBump(int by);
