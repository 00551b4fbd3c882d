using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The library under load, on the flavor that HYBRIDIZER_FLAVOR names. CUDA must be the driver's double, with 64 MiB.
static class Stressed
{
    sealed class Settings
    {
        public int Step;
        public int[] Table;
    }

    [EntryPoint]
    static void Increase(int[] values) => Parallel.For(0, values.Length, i => values[i]++);

    [EntryPoint]
    static void IncreaseResident(IntResidentArray values) => Parallel.For(0, (int)values.Count, i => values[i]++);

    [EntryPoint]
    static void Advance(int[] values, Settings settings) =>
        Parallel.For(0, values.Length, i => values[i] += settings.Step + settings.Table[i % settings.Table.Length]);

    static void Require(bool condition, string complaint)
    {
        if (!condition) throw new InvalidOperationException(complaint);
    }

    static void LaunchWhileTheCollectorCompacts(HybRunner runner)
    {
        const int Threads = 16, Collections = 40;
        var advance = runner.Bind(Advance);
        int[] table = [.. Enumerable.Range(0, 7)];
        using var started = new CountdownEvent(Threads);
        using var stop = new CancellationTokenSource();

        // Fresh arrays lie among garbage, so a collection has reason to move them. Thread 0's travel in chunks.
        void Launch(int thread)
        {
            started.Signal();
            for (int round = 0; round < 20 || !stop.IsCancellationRequested; round++)
            {
                int[] values = new int[thread == 0 ? 300_000 : 1000 * thread];
                int step = round * Threads + thread;
                advance(values, new Settings { Step = step, Table = table });
                for (int i = 0; i < values.Length; i++) Require(values[i] == step + i % 7, "a thread got a wrong result");
                Thread.Yield();
            }
        }

        Task[] tasks = [.. Enumerable.Range(0, Threads)
            .Select(thread => Task.Factory.StartNew(() => Launch(thread), TaskCreationOptions.LongRunning))];
        started.Wait();
        for (int collection = 0; collection < Collections; collection++)
        {
            Thread.Sleep(2);
            GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        }
        stop.Cancel();
        Task.WaitAll(tasks);
    }

    // As glibc's struct mallinfo2.
    [StructLayout(LayoutKind.Explicit, Size = 80)]
    struct NativeHeap
    {
        [FieldOffset(32)] public long MappedBytes;
        [FieldOffset(56)] public long AllocatedBytes;
    }

    [DllImport("libc.so.6")]
    static extern NativeHeap mallinfo2();

    // The double's device memory comes from malloc, so this covers that too.
    static long BytesInUse()
    {
        long managed = GC.GetTotalMemory(forceFullCollection: true);
        NativeHeap native = mallinfo2();
        return managed + native.MappedBytes + native.AllocatedBytes;
    }

    static void LaunchAMillionTimes(HybRunner runner)
    {
        const int WarmRounds = 20_000, Rounds = 333_334;
        var increase = runner.Bind(Increase);
        var increaseResident = runner.Bind(IncreaseResident);
        var advance = runner.Bind(Advance);
        int[] values = new int[4];
        using var resident = new IntResidentArray(4);

        void Launch(int rounds)
        {
            for (int round = 0; round < rounds; round++)
            {
                increase(values);
                increaseResident(resident);
                advance(values, new Settings { Step = 1, Table = [1] });
            }
        }

        Launch(WarmRounds);
        long before = BytesInUse();
        Launch(Rounds);
        long growth = BytesInUse() - before;
        Console.WriteLine($"a million launches: {growth} bytes more in use");
        Require(values[3] == 3 * (WarmRounds + Rounds) && resident[3] == WarmRounds + Rounds, "a launch was lost");
        // The smallest object has 24 bytes, so a leak in any of the three shows, and what the JIT compiler keeps does not.
        Require(growth < 24L * Rounds, "memory grows with the number of launches");
    }

    static void RequireOutOfMemory(Action launch)
    {
        try
        {
            launch();
        }
        catch (Exception error) when (error.Message.Contains("out of device memory"))
        {
            return;
        }
        Require(false, "a launch had more memory than the device");
    }

    static void ExhaustDeviceMemory(HybRunner runner)
    {
        const int TooMany = 20_000_000;
        int[] values = [5];
        using var resident = new IntResidentArray(TooMany);
        RequireOutOfMemory(() => runner.Bind(IncreaseResident)(resident));
        RequireOutOfMemory(() => runner.Bind(Advance)(values, new Settings { Step = 1, Table = new int[TooMany] }));
        runner.Bind(Advance)(values, new Settings { Step = 1, Table = [1] });
        Require(values[0] == 7, "the launch after the error gave a wrong result");
    }

    static void Main()
    {
        HybRunner runner = HybRunner.Cuda();
        if (Environment.GetEnvironmentVariable("HYBRIDIZER_FLAVOR") == "CUDA") ExhaustDeviceMemory(runner);
        LaunchAMillionTimes(runner);
        LaunchWhileTheCollectorCompacts(runner);
    }
}
