using System;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The library under load, on the flavor that HYBRIDIZER_FLAVOR names. CUDA may be a GPU or the driver's double.
static partial class Stressed
{
    static readonly bool IsCuda = Environment.GetEnvironmentVariable("HYBRIDIZER_FLAVOR") == "CUDA";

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
                for (int i = 0; i < values.Length; i++)
                    Require(values[i] == step + i % 7, "a thread got a wrong result");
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

    static void Run(Action<HybRunner> step)
    {
        var clock = Stopwatch.StartNew();
        step(HybRunner.Cuda());
        Console.WriteLine($"passed: {step.Method.Name}, in {clock.Elapsed.TotalSeconds:F1} s");
    }

    static void Main()
    {
        if (IsCuda)
        {
            Run(ExhaustDeviceMemory);
            Run(ExhaustDeviceMemoryWithGarbage);
            if (DriverDouble != 0) Run(FailEachDriverCall);
        }
        Run(LaunchAMillionTimes);
        Run(LaunchWhileTheCollectorCompacts);
    }
}
