#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Serial loops around parallel ones. A GPU queues those ahead, and with HYBRIDIZER_SLICE_MICROSECONDS=1 it also ends
// the kernel between any two and starts it again.
public class TimeLoops : Twin
{
    sealed class Tally
    {
        public long Sum;
        public int Count;

        public void Add(int value) => (Sum, Count) = (Sum * 31 + value, Count + 1);
    }

    struct Dice
    {
        public uint State;

        public int Roll(int sides)
        {
            for (int i = 0; i < 3; i++) State = State * 1664525 + 1013904223;
            return (int)((State >> 8) % sides);
        }
    }

    int shift;
    int[] row = [];

    [EntryPoint]
    public void Swap(int steps, int[] current, int[] next)
    {
        for (int step = 0; step < steps; step++)
        {
            (int[] from, int[] to, int added) = (current, next, step);
            Parallel.For(0, from.Length, i => to[i] = from[from.Length - 1 - i] * 3 + from[i / 2] + added);
            (current, next) = (next, current);
        }
    }

    // Blocks drop out and come back, and some loops are empty.
    [EntryPoint]
    public void Sizes(int steps, int[] values, int[] copy)
    {
        for (int step = 0; step < steps; step++)
        {
            for (int level = 0; level < 20; level += 1 + step % 3)
            {
                int count = values.Length >> level, salt = level + step;
                Parallel.For(0, count, i => copy[i] = values[count - 1 - i] + salt);
                if (level % 4 != 3) Parallel.For(0L, count, i => values[i] += copy[i] ^ salt);
            }
            Parallel2D.For(0, values.Length / 7, 0, 7, (x, y) => values[y * 7 + x] += y);
        }
    }

    [EntryPoint]
    public void Eliminate(int n, double[] matrix, double[] pivots)
    {
        for (int k = 0; k < n; k++)
        {
            int column = k;
            double pivot = pivots[k] = matrix[k * n + k];
            Parallel.For(k + 1, n, i => matrix[i * n + column] /= pivot);
            Parallel2D.For(k + 1, n, k + 1, n,
                (i, j) => matrix[i * n + j] -= matrix[i * n + column] * matrix[column * n + j]);
        }
    }

    [EntryPoint]
    public void Converge(int[] values, int[] changes)
    {
        int rounds = 0;
        do
        {
            changes[0] = 0;
            Parallel.For(0, values.Length, i =>
            {
                if ((values[i] /= 3) != 0) Interlocked.Increment(ref changes[0]);
            });
            rounds++;
        }
        while (changes[0] > 0);
        changes[1] = rounds;
    }

    // The guard of the second loop reads the fields that the first sets.
    [EntryPoint]
    public void Fields(int steps, int[][] rows)
    {
        for (int step = 0; step < steps; step++)
        {
            int chosen = step % rows.Length;
            Parallel.For(0, 70_000, i =>
            {
                if (i == 69_999) (row, shift) = (rows[chosen], shift + chosen + 1);
            });
            Parallel.For(0, rows[0].Length, i => row[i] += shift);
        }
    }

    [EntryPoint]
    public void Locals(int steps, int[] values, long[] results)
    {
        var dice = new Dice { State = 7 };
        var tally = new Tally();
        int[] counts = new int[6];
        Span<int> recent = stackalloc int[4];
        ref long last = ref results[0];
        (double weight, bool isOdd) = (1, false);
        for (int step = 0; step < steps; step++)
        {
            int roll = dice.Roll(6);
            Parallel.For(0, values.Length, i => values[i] = values[i] * 5 + roll);
            tally.Add(recent[step % 4]);
            recent[roll % 4] += ++counts[roll];
            int amount = isOdd ? tally.Count : (int)weight;
            Parallel.For(0, values.Length, i => values[i] ^= amount);
            (weight, isOdd) = (weight * 1.25, !isOdd);
            last = ref results[step % 2];
        }
        (last, results[2]) = (tally.Sum, counts[3]);
    }

    // Each thread goes on with the part of the heap that it had.
    [EntryPoint]
    public void Allocate(int steps, int[] values)
    {
        var kept = new int[values.Length][];
        for (int step = 0; step < steps; step++)
        {
            int length = 1 + step % 5;
            if (step % 8 == 0) Parallel.For(0, values.Length, i => (kept[i] = new int[length])[0] = values[i]);
            Parallel.For(0, values.Length, i =>
            {
                int[] scratch = new int[length * 1000];
                scratch[^1] = kept[values.Length - 1 - i][0];
                values[i] += scratch[0] + scratch[length * 1000 - 1] + length;
            });
        }
    }

    // The last iteration of one step throws, and the method itself at another.
    [EntryPoint]
    public void Fail(int[] values, int inLoop, int inMethod)
    {
        for (int step = 0; ; step++)
        {
            int count = 100 / (inMethod - step) * 0 + values.Length, index = step == inLoop ? -1 : 0;
            Parallel.For(0, count, i => values[i]++);
            Parallel.For(0, 3000, i => values[i == 2999 ? index : i + 1] |= 0);
        }
    }

    // Only the fault ends these.
    [EntryPoint]
    public void FailAndSpin(int[] values, int index, bool inTimeLoop)
    {
        for (int count = 1; inTimeLoop; count = 0) Parallel.For(0, count, i => values[index] = i);
        Parallel.For(0, 1, i => values[index] = i);
        for (uint state = 1; state != 0; state = state * 3 | 1) index += (int)state;
        values[0] = index;
    }

    protected override void Compare()
    {
        foreach (int length in new[] { 0, 1, 17, 257, 70_001, 400_003 })
        {
            Same($"{length} values", kernels =>
            {
                int[] first = Numbers(length), second = new int[length], sized = Numbers(length, 2);
                int[] shrunk = Numbers(length, 3), changes = [0, 0], mixed = Numbers(length, 4);
                int[][] rows = [Numbers(length), Numbers(length + 1), Numbers(length + 2)];
                long[] results = new long[3];
                shift = 0;
                kernels.Swap(41, first, second);
                kernels.Sizes(3, sized, new int[length]);
                kernels.Converge(shrunk, changes);
                kernels.Fields(20, rows);
                kernels.Locals(25, mixed, results);
                return [first, second, sized, shrunk, changes, rows[0], rows[1], rows[2], mixed, results];
            });
        }
        foreach (int n in new[] { 1, 2, 61 })
        {
            Same($"a matrix of {n}", kernels =>
            {
                double[] matrix = Filled(n * n, i => i % (n + 1) == 0 ? 9.0 * n : i * 37 % 17 - 8);
                double[] pivots = new double[n];
                kernels.Eliminate(n, matrix, pivots);
                return [matrix, pivots];
            });
        }
        Same("allocating", kernels =>
        {
            int[] values = Numbers(600);
            kernels.Allocate(100, values);
            return [values];
        });
        CompareFaults<IndexOutOfRangeException>(inLoop: 30, inMethod: 31, steps: 31);
        CompareFaults<DivideByZeroException>(inLoop: 30, inMethod: 30, steps: 30);
        Throws<IndexOutOfRangeException>("in a time loop", kernels => kernels.FailAndSpin(new int[1], 1, true));
        Throws<IndexOutOfRangeException>("ahead of a loop", kernels => kernels.FailAndSpin(new int[1], 1, false));
    }

    void CompareFaults<T>(int inLoop, int inMethod, int steps) where T : Exception => Throws<T>("steps", kernels =>
    {
        int[] values = new int[400_003];
        try
        {
            kernels.Fail(values, inLoop, inMethod);
        }
        finally
        {
            Expect.Same(Filled(values.Length, _ => steps), values, "the steps ahead of the fault");
        }
    });
}
