using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Every Interlocked call is a full fence in .NET, also when its result is dropped. Each lock here is given up by one.
public class InterlockedFences : Case
{
    const int Count = 400_000, Locks = 512, Width = 8, Spread = 37;

    struct Gate
    {
        int taken;

        public void Enter()
        {
            while (Interlocked.CompareExchange(ref taken, 1, 0) != 0) { }
        }

        public void Leave() => Interlocked.Decrement(ref taken);
    }

    static void Update(long[] totals, int i)
    {
        for (int k = 0; k < Width; k++) totals[(i % Locks * Width + k) * Spread] += i;
    }

    [EntryPoint]
    public static void ByExchange(int[] gates, long[] totals) => Parallel.For(0, Count, i =>
    {
        while (Interlocked.Exchange(ref gates[i % Locks], 1) != 0) { }
        Update(totals, i);
        Interlocked.Exchange(ref gates[i % Locks], 0);
    });

    [EntryPoint]
    public static void ByBits(int[] gates, long[] totals) => Parallel.For(0, Count, i =>
    {
        int word = i % Locks / 4, bit = 1 << (i % 4);
        while ((Interlocked.Or(ref gates[word], bit) & bit) != 0) { }
        Update(totals, i);
        Interlocked.And(ref gates[word], ~bit);
    });

    [EntryPoint]
    public static void InStruct(int[] unused, long[] totals)
    {
        var gates = new Gate[Locks];
        Parallel.For(0, Count, i =>
        {
            gates[i % Locks].Enter();
            Update(totals, i);
            gates[i % Locks].Leave();
        });
    }

    // The last of each group to arrive adds up what the others have left.
    [EntryPoint]
    public static void LastToArrive(int[] arrived, long[] totals) => Parallel.For(0, Locks * Width, i =>
    {
        int group = i % Locks;
        totals[i * Spread] = i + 1;
        Interlocked.Increment(ref arrived[group]);
        if (Volatile.Read(ref arrived[group]) < Width) return;
        long sum = 0;
        for (int k = 0; k < Width; k++) sum += totals[(k * Locks + group) * Spread];
        totals[group * Spread + 1] = sum;
    });

    [EntryPoint]
    public static void ManyBins(int[] values, long[] totals) =>
        Parallel.For(0, Count, i => Interlocked.Add(ref totals[(values[i % Locks] + i * 7) % totals.Length], i));

    public override void Check(HybRunner runner)
    {
        foreach (var kernel in new Action<int[], long[]>[] { ByExchange, ByBits, InStruct, LastToArrive, ManyBins })
        {
            long[] want = new long[Locks * Width * Spread], got = new long[want.Length];
            kernel(new int[Locks], want);
            runner.Bind(kernel)(new int[Locks], got);
            Expect.Same(want, got, kernel.Method.Name);
        }
    }
}
