using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Sequential loops reuse their garbage, and nothing that can still be reached. Each way to keep an object stands beside
// garbage of its size, which would overwrite it. It is also run with a heap of 24 MB.
public class Garbage : Case
{
    public sealed class Node(int value, Node next)
    {
        public readonly int[] Data = Filled(6, value);
        public Node Next = next;
    }

    public sealed class State
    {
        public int[] Grid;
        public Node[] Ring = new Node[5];
    }

    struct Pair
    {
        public int[] Old, New;
    }

    static int[] last;

    static int[] Filled(int length, int value)
    {
        var array = new int[length];
        for (int i = 0; i < length; i++) array[i] += value + i;
        return array;
    }

    static int Churn(int seed) => Filled(6, ~seed)[5] + Filled(100 + seed % 50, seed)[99];

    static int[] Step(int[] grid)
    {
        var next = new int[grid.Length];
        Parallel.For(0, grid.Length, i => next[i] += grid[i] * 3 + grid[(i + 1) % grid.Length]);
        return next;
    }

    [EntryPoint]
    public static void Scratch(int steps, int[] values)
    {
        for (int step = 0; step < steps; step++)
        {
            var next = new int[values.Length];
            Parallel.For(0, values.Length, i => next[i] += values[i] + step);
            Parallel.For(0, values.Length, i => values[i] = next[values.Length - 1 - i]);
        }
    }

    [EntryPoint]
    public static void Steps(int steps, int[] values, State state, State[] cells)
    {
        int[] grid = values, older = values, best = values;
        var snapshots = new List<int[]>();
        for (int step = 0; step < steps; step++)
        {
            (older, grid) = (grid, Step(grid));
            if (step % 37 == 3) best = grid;
            if (step % 50 == 7) snapshots.Add(older);
            state.Grid = Step(state.Grid);
            state.Ring[step % 5] = new Node(step, new Node(-step, null));
            if (step == 9) last = Step(best);
            int[] shared = [step, 2, 3, 4, 5, step];
            if (step == 11) Parallel.For(0, cells.Length, i => cells[i].Grid = shared);
        }
        int kept = snapshots.Sum(snapshot => snapshot[17] % 1000) + last[5];
        Parallel.For(0, values.Length, i => values[i] = grid[i] + older[i] + best[i] + kept);
    }

    [EntryPoint]
    public static void Rows(int steps, State state, int[] sums)
    {
        var grid = new int[sums.Length][];
        int[] early = null;
        for (int step = 0; step < steps; step++)
        {
            int[][] old = grid, next = grid = new int[sums.Length][];
            Parallel.For(0, next.Length, y =>
            {
                next[y] = new int[900 + (step + y) % 200];
                for (int x = 0; x < 900; x++) next[y][x] += x + (old[(y + 1) % old.Length]?[x] ?? y);
            });
            if (step == 5) early = next[1];
            if (step == 8) state.Grid = next[2];
        }
        for (int y = 0; y < sums.Length; y++) sums[y] = grid[y][7] + early[y];
    }

    static void Advance(ref Pair pair, State state, int rounds)
    {
        for (int round = 0; round < rounds; round++)
        {
            if (round % 1000 == 1) (pair.Old, pair.New) = (pair.New, Filled(6, round));
            if (round == 2) state.Grid = Filled(6, Churn(round));
            Filled(100, round)[1]++;
        }
    }

    static long Carry(int seed, int rounds)
    {
        var queue = new Queue<Node>();
        var pair = new Pair { New = Filled(6, seed) };
        Node chain = null;
        Span<int> end = default;
        Func<int> function = null;
        object box = null;
        BigInteger power = seed + 2, modulus = (BigInteger.One << 200) - 75;
        long sum = 0;
        for (int round = 0; round < rounds; round++)
        {
            queue.Enqueue(new Node(round, null));
            if (queue.Count > 3) sum += queue.Dequeue().Data[2];
            if (round % (rounds / 4) == 0) chain = new Node(round + seed, chain);
            if (round == 5) end = Filled(6, seed).AsSpan(5);
            if (round == 6) box = Filled(6, round);
            if (round == 7) function = Filled(6, seed).Sum;
            if (round % 16 == 0) power = (power * power + round) % modulus;
            sum += Filled(100, round)[99];
        }
        var state = new State();
        Advance(ref pair, state, rounds);
        for (int round = 0; round < rounds; round++) sum += Filled(100 + round % 50, round)[99];
        Parallel.For(0, rounds, round => Filled(100, round)[0]++);
        for (; chain != null; chain = chain.Next) sum = sum * 31 + chain.Data[3];
        return sum + end[0] + ((int[])box)[1] + function() + pair.Old[1] + pair.New[2] + state.Grid[3]
            + (long)(power % 1_000_003);
    }

    [EntryPoint]
    public static void Iterations(int rounds, long[] sums, Node[] kept) => Parallel.For(0, sums.Length, i =>
    {
        kept[i] = new Node(i, null);
        sums[i] = Carry(i, rounds);
        var latest = new Node(i, null);
        for (int round = 0; round < 8 * rounds; round++)
        {
            latest = new Node(latest.Data[1], null);
            if (round == 300) kept[i].Next = latest;
        }
        kept[i].Next.Next = latest;
    });

    public override void Check(HybRunner runner)
    {
        const int Length = 1 << 16, StepCount = 150;
        int[] want = Filled(Length, 1), got = Filled(Length, 1);
        Scratch(StepCount, want);
        runner.Bind(Scratch)(StepCount, got);
        Expect.Same(want, got, "a scratch array for each step");

        int[] Run(Action<int, int[], State, State[]> steps)
        {
            int[] values = Filled(Length, 2);
            State state = new() { Grid = Filled(Length, 3) };
            State[] cells = [new(), new(), new()];
            steps(StepCount, values, state, cells);
            return [.. values, .. state.Grid, .. last, .. cells[2].Grid,
                .. state.Ring.SelectMany(node => node.Data.Concat(node.Next.Data))];
        }
        Expect.Same(Run(Steps), Run(runner.Bind(Steps)), "a new grid for each step");

        int[] RunRows(Action<int, State, int[]> rows)
        {
            var (state, sums) = (new State(), new int[64]);
            rows(StepCount, state, sums);
            return [.. sums, .. state.Grid];
        }
        Expect.Same(RunRows(Rows), RunRows(runner.Bind(Rows)), "new rows for each step");

        long[] wantSums = new long[2], gotSums = new long[2];
        var kept = new Node[2];
        Iterations(70_000, wantSums, new Node[2]);
        runner.Bind(Iterations)(70_000, gotSums, kept);
        Expect.Same(wantSums, gotSums, "long inner loops");
        Node left = kept[1];
        Expect.Same([1, 302, 560_001], [left.Data[0], left.Next.Data[0], left.Next.Next.Data[0]], "what is left");
    }
}
