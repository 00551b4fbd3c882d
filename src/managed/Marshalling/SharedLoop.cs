using System;
using System.Runtime.ExceptionServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A loop that threads of the pool help with. Parallel.For would also wait for helpers that have not started, and they
/// cannot start while the pool's threads wait for the caller's launch.
/// </summary>
internal sealed class SharedLoop
{
    readonly int count, chunk;

    // Dropped at the end, since a helper may stay in the pool's queue.
    Action<int>? body;
    int taken, done;
    ExceptionDispatchInfo? failure;

    // Iterations differ in cost, so threads take a few at a time.
    SharedLoop(int count, Action<int> body) =>
        (this.count, chunk, this.body) = (count, Math.Max(1, count / (64 * Environment.ProcessorCount)), body);

    /// <summary>Throws the first exception of an iteration, once no other is running.</summary>
    internal static void Run(int count, Action<int> body)
    {
        var loop = new SharedLoop(count, body);
        for (int helper = 1; helper < Math.Min(count, Environment.ProcessorCount); helper++)
            ThreadPool.QueueUserWorkItem(static loop => loop.Work(), loop, preferLocal: false);
        loop.Work();
        loop.AwaitHelpers();
        loop.body = null;
        loop.failure?.Throw();
    }

    void Work()
    {
        for (int first; (first = Interlocked.Add(ref taken, chunk) - chunk) < count;)
        {
            int end = Math.Min(first + chunk, count);
            try
            {
                for (int index = first; index < end; index++) body!(index);
            }
            catch (Exception error)
            {
                failure ??= ExceptionDispatchInfo.Capture(error);
            }
            if (Interlocked.Add(ref done, end - first) < count) continue;
            lock (this) Monitor.Pulse(this);
        }
    }

    // The last chunks mostly end sooner than a thread wakes.
    void AwaitHelpers()
    {
        for (SpinWait wait = default; Volatile.Read(ref done) < count && wait.Count < 50;) wait.SpinOnce(-1);
        lock (this)
        {
            while (Volatile.Read(ref done) < count) Monitor.Wait(this);
        }
    }
}
