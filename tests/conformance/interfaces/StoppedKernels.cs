using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A token stops a kernel, whatever it is doing. Each of these would keep a GPU busy for some seconds, and no longer.
public class StoppedKernels : Case
{
    const int Rounds = 1 << 28;

    static uint Mix(uint x) => (x ^ (x >> 15)) * 0x2C1B3C6D + 1;

    static uint Churn(uint x, int rounds)
    {
        for (int round = 0; round < rounds; round++) x = Mix(x);
        return x;
    }

    static uint Branch(uint x, int depth) => depth == 0 ? x : Branch(Mix(x), depth - 1) ^ Branch(x + 1, depth - 1);

    static void Product(float[] a, float[] c, int side, int depth) => Parallel.For(0, side, row =>
    {
        for (int column = 0; column < side; column++)
        {
            float sum = 0;
            for (int k = 0; k < depth; k++) sum += a[row + k] * a[column + k];
            c[row * side + column] = sum;
        }
    });

    static void Rotate(uint[] results, int rounds)
    {
        uint[] ring = new SharedMemoryAllocator<uint>().allocate(64);
        ring[threadIdx.x] = (uint)threadIdx.x;
        for (int round = 0; round < rounds; round++)
        {
            CUDAIntrinsics.__syncthreads();
            uint next = ring[(threadIdx.x + 1) % 64];
            CUDAIntrinsics.__syncthreads();
            ring[threadIdx.x] = next;
        }
        results[threadIdx.x] = ring[threadIdx.x];
    }

    bool isOnGpu;

    // On a busy machine, a CPU kernel is held to the time that it would have taken with the cores to itself.
    double Milliseconds(long start, TimeSpan used) => Math.Min(Stopwatch.GetElapsedTime(start).TotalMilliseconds,
        isOnGpu ? double.MaxValue : (ProcessorTime() - used).TotalMilliseconds / Environment.ProcessorCount);

    static TimeSpan ProcessorTime() => Process.GetCurrentProcess().TotalProcessorTime;

    // One prompt stop is enough. The first launch may not get as far as its kernel.
    void Stops(string what, Action<CancellationToken> launch)
    {
        List<double> times = [];
        while (times.Count < 2 || times[^1] > 50)
        {
            Expect.True(times.Count < 10, $"{what} took {string.Join(", ", times)} ms to stop");
            using var source = new CancellationTokenSource();
            (long At, TimeSpan Used) cancelled = default;
            new Thread(() =>
            {
                Thread.Sleep(times.Count == 0 ? 60 : 20);
                cancelled = (Stopwatch.GetTimestamp(), ProcessorTime());
                source.Cancel();
            }).Start();
            try
            {
                launch(source.Token);
                throw new Mismatch($"{what} was not stopped");
            }
            catch (OperationCanceledException stop)
            {
                times.Add(Milliseconds(cancelled.At, cancelled.Used));
                Expect.True(stop.CancellationToken == source.Token, $"{what} threw with another token");
            }
        }
        if (Environment.GetEnvironmentVariable("SHOW_TIMES") is not null) Console.WriteLine($"{what}: {times[^1]:F1} ms");
    }

    public override void Check(HybRunner runner)
    {
        isOnGpu = runner.Flavor == "CUDA";
        uint[] results = new uint[4096];
        Stops("a flat loop", token => runner.For(0L, 1L << 42, i =>
        {
            if (Mix(Mix((uint)i)) == 7) results[0] = 1;
        }, token));
        // .NET can stop nothing else.
        if (runner.Flavor == "DOTNET") return;

        Stops("2^31 iterations", token => runner.ForAsync(0, int.MaxValue, i =>
        {
            if (Churn((uint)i, 1000) == 7) results[0] = 1;
        }, token).GetAwaiter().GetResult());
        int rounds = Rounds;
        Stops("inner loops", token => runner.For(0, 64, i => results[i] = Churn((uint)i, rounds), token));
        Stops("a loop that does not count, under a catch", token => runner.For(0, 3, i =>
        {
            try
            {
                for (uint x = 1, left = Rounds; left != 0; left -= 1 + (x & 1)) results[i + (x = Mix(x)) % 8] = x;
            }
            catch (Exception)
            {
                results[100] = 1;
            }
        }, token));
        Expect.Same(0u, results[100], "what the catch stored");
        Stops("recursion", token => runner.Run(() => Branch(results[0], 25), token));
        object gate = new();
        Stops("a lock", token => runner.For(0, 256, i =>
        {
            lock (gate) results[0] = Churn(results[0], rounds / 256);
        }, token));

        CheckConsistency(runner);
        CheckTunedVersions(runner);
        runner.SetDistrib(2, 64, 256);
        Stops("barriers", token => runner.Run(() => Rotate(results, Rounds / 4), token));

        // Strips of a loop add up to the whole, and the runner is as usable as before.
        using var unused = new CancellationTokenSource();
        foreach (int count in new[] { -1, 0, 1, 1023, 1024, 1025, 2048, 5000 })
        {
            Expect.Same(Churn(3, count), runner.Run(() => Churn(3, count), unused.Token), $"{count} rounds");
            Expect.Same(Math.Max(count, 0) * (count + 1L) / 2, runner.Run(() =>
            {
                long sum = 0;
                for (int i = count; i > 0; i--) sum += i;
                return sum;
            }, unused.Token), $"a sum down from {count}");
        }
        unused.Cancel();
        Expect.Throws<OperationCanceledException>(() => runner.For(0, 1, i => results[200] = 1, unused.Token));
        Expect.True(runner.ForAsync(0, 1, i => results[200] = 1, unused.Token).IsCanceled, "the task is not cancelled");
        Expect.Same(0u, results[200], "what was not to be launched stored");
    }

    void CheckConsistency(HybRunner runner)
    {
        int[] steps = new int[500];
        Stops("a time loop", token => runner.Run(() =>
        {
            for (int step = 0; step < 1 << 21; step++) Parallel.For(0, steps.Length, i => steps[i]++);
        }, token));
        Expect.True(steps.Min() > 0 && steps.Max() - steps.Min() <= 2, $"steps from {steps.Min()} to {steps.Max()}");

        // Atomic operations that were gathered are not lost.
        long[] total = [0];
        int[] bins = new int[16];
        Stops("totals", token => runner.For(0, int.MaxValue, i =>
        {
            uint x = Churn((uint)i, 1000);
            Interlocked.Increment(ref bins[x % 16]);
            Interlocked.Increment(ref total[0]);
        }, token));
        Expect.True(total[0] > 0, "no iteration was counted");
        Expect.Same(total[0], bins.Sum(count => (long)count), "the sum of the bins");
    }

    // Whatever such a version stores is a whole sum.
    void CheckTunedVersions(HybRunner runner)
    {
        int side = 2048, depth = 1 << 22;
        float[] ones = new float[depth + side], sums = new float[side * side];
        Array.Fill(ones, 1);
        Stops("tiles", token => runner.Run(() => Product(ones, sums, side, depth), token));
        Stops("sums of rows", token => runner.For(0, 1 << 18, row =>
        {
            float sum = 0;
            for (int k = 0; k < depth; k++) sum += ones[(row & 1023) * 2 + k];
            sums[row] = sum;
        }, token));
        Expect.True(Array.TrueForAll(sums, sum => sum == 0 || sum == depth), "a part of a sum was stored");
    }
}
