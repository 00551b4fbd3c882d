using System.Collections.Concurrent;
using System.Text.RegularExpressions;
using Hybridizer.Runtime.CUDAImports;
using static Hybridizer.Runtime.CUDAImports.CUDAIntrinsics;

// Races in global memory that the checking mode must find, and sharing that it must let pass.
public class GlobalRaces : Case
{
    record struct Body(float Place, float Speed);
    class Node { public int Value; }

    static readonly object Left = new(), Right = new();
    static readonly FloatResidentArray Resident = new(64);
    static int total, best, arrived;
    static bool found;
    static int[]? table;

    [EntryPoint]
    static void OneCollision(int[] a) => Parallel.For(10, 60, i =>
    {
        if (i == 57) a[0] = a[12]; // late
        a[i] = i; // early
    });

    [EntryPoint] static void Static(int[] a) => Parallel.For(1, 3, i => total += i); // static

    [EntryPoint] static void Shift(int[] from, int[] to) => Parallel.For(0, 2, i => to[i] = from[i + 1] + 1); // shift

    [EntryPoint] static void Rows(int[] a) => Parallel2D.For(7, 8, 3, 5, (x, y) => Resident[y] += x); // rows

    [EntryPoint]
    static void OnHeap(int[] a)
    {
        var node = new Node();
        Parallel.ForEach(a, _ => node.Value++); // heap
        a[0] = node.Value;
    }

    [EntryPoint]
    static void Listed(int[] a)
    {
        var list = new List<int>(100);
        Parallel.For(0, 2, i => list.Add(i)); // list
        a[0] = list.Count;
    }

    [EntryPoint]
    static void TwoLocks(int[] a) => Parallel.For(0, 2, i =>
    {
        lock (i == 0 ? Left : Right) a[0] = a[0] * 3 + 1; // locks
    });

    [EntryPoint]
    static void NoGridBarrier(int[] a)
    {
        if (blockIdx.x == 0) a[threadIdx.x] = 1; // producer
        __syncthreads();
        if (blockIdx.x == 1 && threadIdx.x == 2) a[40] = a[3]; // consumer
    }

    [EntryPoint]
    static void NoBarrier(int[] a) => a[threadIdx.x / 2] = threadIdx.x + 1; // halves

    static float Pull(Body other) => other.Place;

    [EntryPoint]
    static void SoundLoops(int[] a, byte[] bytes, Body[] bodies, ConcurrentDictionary<int, int> map, List<int> list)
    {
        var buffers = new ThreadLocal<int[]>(() => new int[4]);
        Parallel.For(0, a.Length, i =>
        {
            int[] fresh = new int[a.Length];
            fresh[i] = buffers.Value![0] = i;
            a[i] = fresh[i] + buffers.Value[0] + (table ??= [1, 2])[1] + Random.Shared.Next(1);
            bytes[i] = (byte)i;
            bodies[i].Speed += Pull(bodies[(i + 1) % a.Length]);
            if (!found && i > 5) found = true;
            if (i > best) lock (Left) if (i > best) best = i;
            lock (Right) list.Add(i);
            map.AddOrUpdate(i % 3, 1, (_, count) => count + 1);
            if (Interlocked.Increment(ref arrived) == a.Length) total = a.Sum();
        });
        Parallel.For(0, a.Length, i => bytes[i] = (byte)a[a.Length - 1 - i]);
    }

    [EntryPoint]
    static void SoundBlocks(int[] a, int[] sums)
    {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        a[i] = i;
        __syncwarp();
        int pair = a[i ^ 1];
        __syncthreads();
        a[i ^ 32] = pair;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0 && Interlocked.Increment(ref sums[0]) == gridDim.x) sums[1] = a.Sum();
        cooperative_groups.this_grid().sync();
        if (i == 70) sums[2] = sums[1] + a[0];
    }

    // Either of the two may have come first.
    static void Finds(Action<int[]> launch, string place, string one, string other)
    {
        string report = Hazards.ReportOf(launch);
        if (!Regex.IsMatch(report, $@"^A race (on|inside) {place}: ({one} and {other}|{other} and {one})\.$"))
            throw new Mismatch(report);
    }

    public override void Check(HybRunner runner)
    {
        const string Uses = "(reads|writes) it at";
        Finds(runner.Bind(OneCollision), @"a\[12\]", "iteration 12 writes it at <early>", "iteration 57 reads it at <late>");
        Finds(a => runner.Bind(Shift)(a, a), @"(from|to)\[1\]", "iteration 0 reads it at <shift>", "iteration 1 writes it at <shift>");
        Finds(runner.Bind(Static), "total", $"iteration 1 {Uses} <static>", $"iteration 2 {Uses} <static>");
        Finds(runner.Bind(Rows), @"Resident\[7\]", $@"iteration \(3, 7\) {Uses} <rows>", $@"iteration \(4, 7\) {Uses} <rows>");
        Finds(runner.Bind(OnHeap), "Value", $"(one iteration|another) {Uses} <heap>", $"another {Uses} <heap>");
        Finds(runner.Bind(Listed), "a method of .NET", $"iteration 0 {Uses} <list>", $"iteration 1 {Uses} <list>");
        Finds(runner.Bind(TwoLocks), @"a\[0\]", $"iteration 0 {Uses} <locks>", $"iteration 1 {Uses} <locks>");
        Finds(runner.Bind(NoGridBarrier, 2, 32), @"a\[3\]", "thread 3 of block 0 writes it at <producer>",
            "thread 2 of block 1 reads it at <consumer>");
        Finds(runner.Bind(NoBarrier, 1, 2), @"a\[0\]", "thread 0 of block 0 writes it at <halves>",
            "thread 1 of block 0 writes it at <halves>");

        runner.Bind(SoundLoops)(new int[500], new byte[500], new Body[500], new(), []);
        Expect.Same(500 * 501, total);
        int[] sums = new int[3];
        runner.SetGridSync(true).Bind(SoundBlocks, 3, 64)(new int[192], sums);
        Expect.Same(191 * 96 + 33, sums[2]);
    }
}
