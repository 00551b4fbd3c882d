using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Launches that a task stands for: their results, their order, and the threads that they need.
public class AwaitedLaunches : Case
{
    sealed class Account
    {
        public long Hash;
    }

    static long Next(long hash, int number) => hash * 31 + number;

    static Task Append(HybRunner runner, Account account, long[] array, IntResidentArray resident, int number) =>
        (number % 3) switch
        {
            0 => runner.RunAsync(() => account.Hash = Next(account.Hash, number)),
            1 => runner.ForAsync(0, array.Length, i => array[i] = Next(array[i], number)),
            _ => runner.ForAsync(0, 64, i => resident[i] = (int)Next(resident[i], number)),
        };

    public override void Check(HybRunner runner)
    {
        Task.Run(() => CheckResults(runner)).GetAwaiter().GetResult();
        CheckWaiting(runner);
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.RunAsync(() => 1)), "recorded");
    }

    static async Task CheckResults(HybRunner runner)
    {
        int[] squares = new int[100];
        await runner.ForAsync(0, squares.Length, i => squares[i] = i * i);
        Expect.True(Thread.CurrentThread.IsThreadPoolThread, "the continuation is not the pool's");
        Expect.Same(99 * 99, await runner.RunAsync(() => squares[^1]));

        CultureInfo.CurrentCulture = new CultureInfo("") { NumberFormat = { NegativeSign = "~" } };
        Expect.Same("~1", await runner.RunAsync(() => (-squares[1]).ToString()), "text in the caller's culture");

        Task faulted = runner.ForAsync(0, 101, i => squares[i] = 0);
        await Task.WhenAny(faulted);
        Expect.True(faulted.Exception?.InnerException is IndexOutOfRangeException, $"the task is {faulted.Status}");
    }

    // A launch that needs a lock of the host's holds up a thousand others, but not one that has nothing to do with them.
    static void CheckWaiting(HybRunner runner)
    {
        var (account, array) = (new Account(), new long[5000]);
        using var resident = new IntResidentArray(64);
        using var source = new CancellationTokenSource();
        List<Task> tasks = [];
        object gate = new();
        int ThreadsWith(int count)
        {
            while (tasks.Count < count) tasks.Add(Append(runner, account, array, resident, tasks.Count));
            Expect.Same(7, runner.RunAsync(() => 7).Result, "the launch that passes the others");
            return Process.GetCurrentProcess().Threads.Count - ThreadPool.ThreadCount;
        }

        Task first;
        // In .NET all launches take turns.
        if (runner.Flavor == "DOTNET") return;
        lock (gate)
        {
            first = runner.RunAsync(() =>
            {
                lock (gate) account.Hash = array[0] = resident[0] = 0;
            });
            int few = ThreadsWith(10), many = ThreadsWith(1000);
            Expect.True(many <= few + 2, $"{many} threads for 1000 launches, and {few} for 10");
            Task dropped = runner.RunAsync(() => account.Hash = -1, source.Token);
            ThreadsWith(1002);
            source.Cancel();
            Expect.True(dropped.IsCanceled && !tasks.Exists(task => task.IsCompleted), "a launch did not wait");
        }
        Task.WaitAll([first, .. tasks]);
        long HashOf(int kind) => Enumerable.Range(0, tasks.Count).Where(number => number % 3 == kind).Aggregate(0L, Next);
        Expect.Same((HashOf(0), HashOf(1), (int)HashOf(2)), (account.Hash, array[^1], resident[63]), "the order");
    }
}
