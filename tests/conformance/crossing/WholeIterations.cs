// After a fault, every iteration of a parallel loop is whole, not started, or stopped at its own fault.
using System;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class WholeIterations : Case
{
    // Iteration i writes only to its own row of the trail, and faults only if keys[i] is negative.
    const int Row = 8, Count = 203;

    abstract class Shape
    {
        public abstract int Measure(int[] trail, int at, int key);
    }

    sealed class Strict : Shape
    {
        public override int Measure(int[] trail, int at, int key)
        {
            trail[at]++;
            return key < 0 ? throw new ArgumentException($"key {key}") : key * 3;
        }
    }

    sealed class Dividing : Shape
    {
        public override int Measure(int[] trail, int at, int key) => trail[at] = 100 / Math.Max(key + 1, 0);
    }

    static int Refuse(int[] trail, int at)
    {
        trail[at] = 9;
        throw new NotSupportedException();
    }

    static int Walk(int[] trail, int at, int key, int[] table)
    {
        int sum = 0;
        for (int step = 0; step < 1 + at % 5; step++)
        {
            trail[at] += step + 1;
            if (step == at % 3) sum += table[key];
            if (sum > 12) return -sum;
            sum += Math.Abs(step - key) * table[step] % 7;
        }
        trail[at + 1] = sum;
        return sum;
    }

    static void Straight(int[] trail, int i, int key, int[] table)
    {
        trail[i * Row] = 1;
        trail[i * Row + 1] = table[key];
        trail[i * Row + 2] = 60 / (key + 2);
    }

    static void Branches(int[] trail, int i, int key, int[] table)
    {
        trail[i * Row] = 1;
        if (i % 3 == 0)
        {
            if (i % 2 == 0) trail[i * Row + 1] = table[key];
            else if (key < 0) trail[i * Row + 1] = table[table.Length];
            trail[i * Row + 2] = 2;
        }
        else if (i % 3 == 1)
        {
            if (key == 4) return;
            trail[i * Row + 3] = checked((int)(uint)key);
        }
        trail[i * Row + 4] = 3 + table[key];
    }

    static void Loops(int[] trail, int i, int key, int[] table)
    {
        int sum = 0;
        for (int round = 0; round < table[3]; round++)
        {
            trail[i * Row] += 1;
            if ((i + round) % 4 == 0) continue;
            for (int step = 0; step < i % 6; step++)
            {
                trail[i * Row + 1] += 2;
                if (step == 2) sum += table[key];
                if (sum > 9) break;
            }
            trail[i * Row + 2] += sum;
        }
        trail[i * Row + 3] = sum + table[key];
    }

    static void Throws(int[] trail, int i, int key, int[] table)
    {
        trail[i * Row] = 1;
        if (key < 0 && i % 4 != 0)
        {
            trail[i * Row + 1] = i;
            if (i % 2 == 0) trail[i * Row + 2] = table[key + 1];
            trail[i * Row + 3] = 4;
            throw new InvalidOperationException($"key {key} at {i}");
        }
        switch (key)
        {
            case -1 or -2: throw new ArgumentException("no key");
            case 1 or 2: trail[i * Row + 4] = 5; break;
            case 3 when table.Length > 99: throw new NotSupportedException();
        }
        trail[i * Row + 5] = 6;
    }

    static void Calls(int[] trail, int i, int key, int[] table, Shape[] shapes)
    {
        int at = i * Row;
        trail[at] = 1;
        if (i % 4 == 0) trail[at + 1] = key == -1 ? Refuse(trail, at + 2) : (int)(70m / (key + 2));
        if (i % 4 == 1) trail[at + 1] = shapes[i / 4 % 2].Measure(trail, at + 2, key);
        trail[at + 3] = Walk(trail, at + 4, key, table) + Walk(trail, at + 5, key, table);
        trail[at + 7] = (key < 0 ? null : shapes[0])!.Measure(trail, at + 2, key);
    }

    [EntryPoint]
    static void RunStraight(int[] trail, int[] keys, int[] table) =>
        Parallel.For(0, keys.Length, i => Straight(trail, i, keys[i], table));

    [EntryPoint]
    static void RunBranches(int[] trail, int[] keys, int[] table) =>
        Parallel.For(0, keys.Length, i => Branches(trail, i, keys[i], table));

    [EntryPoint]
    static void RunLoops(int[] trail, int[] keys, int[] table) =>
        Parallel.For(0, keys.Length, i => Loops(trail, i, keys[i], table));

    [EntryPoint]
    static void RunThrows(int[] trail, int[] keys, int[] table) =>
        Parallel.For(0, keys.Length, i => Throws(trail, i, keys[i], table));

    [EntryPoint]
    static void RunCalls(int[] trail, int[] keys, int[] table, Shape[] shapes) =>
        Parallel.For(0, keys.Length, i => Calls(trail, i, keys[i], table, shapes));

    [EntryPoint]
    static void RunStrided(int[] trail, int[] keys, int[] table)
    {
        for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < keys.Length; i += blockDim.x * gridDim.x)
            Throws(trail, i, keys[i], table);
    }

    static string? Thrown(Action action)
    {
        try
        {
            action();
            return null;
        }
        catch (Exception exception) when (exception is SystemException)
        {
            return exception.GetType().Name;
        }
    }

    static void Compare(string name, Action<int[], int[], int[]> launch, Action<int[], int, int, int[]> iteration)
    {
        int[] table = [1, 2, 3, 4, 5, 6, 7, 8];
        var random = new Random(1);
        // From no fault at all to one in every iteration.
        for (int round = 0; round < 120; round++)
        {
            int percent = new[] { 0, 1, 5, 30, 80, 100 }[round % 6];
            int[] keys = new int[Count], trail = new int[Count * Row], wanted = new int[Count * Row];
            for (int i = 0; i < Count; i++) keys[i] = random.Next(100) < percent ? -1 - random.Next(2) : random.Next(8);
            string?[] faults = [.. keys.Select((key, i) => Thrown(() => iteration(wanted, i, key, table)))];
            string? fault = Thrown(() => launch(trail, keys, table));
            Expect.True(fault is null ? faults.All(each => each is null) : faults.Contains(fault), $"{name}: {fault}");
            int broken = trail.Chunk(Row).Zip(wanted.Chunk(Row)).Count(rows =>
                !rows.First.SequenceEqual(rows.Second) && (fault is null || rows.First.Any(item => item != 0)));
            Expect.Same(0, broken, $"half-done iterations of {name} in round {round}");
        }
    }

    public override void Check(HybRunner runner)
    {
        Shape[] shapes = [new Strict(), new Dividing()];
        Compare(nameof(Straight), runner.Bind(RunStraight), Straight);
        Compare(nameof(Branches), runner.Bind(RunBranches), Branches);
        Compare(nameof(Loops), runner.Bind(RunLoops), Loops);
        Compare(nameof(Throws), runner.Bind(RunThrows), Throws);
        Compare(nameof(RunStrided), runner.Bind(RunStrided), Throws);
        Compare(nameof(Calls), (trail, keys, table) => runner.Bind(RunCalls)(trail, keys, table, shapes),
            (trail, i, key, table) => Calls(trail, i, key, table, shapes));
    }
}
