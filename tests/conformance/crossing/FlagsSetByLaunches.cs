using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The launch that would set a polled flag waits for its turn. The one that polls is refused, or both would hang.
public class FlagsSetByLaunches : Case
{
    public sealed class Job
    {
        public volatile bool Stop;
        public long Rounds;
    }

    [EntryPoint]
    static void Work(Job job)
    {
        while (job.Rounds < long.MaxValue && !job.Stop) job.Rounds++;
    }

    [EntryPoint]
    static void Stop(Job job) => job.Stop = true;

    [EntryPoint]
    static void WorkOnArray(int[] flags)
    {
        for (long i = 0; i < long.MaxValue && Volatile.Read(ref flags[1]) == 0; i++) flags[0] = 1;
    }

    [EntryPoint]
    static void StopArray(int[] flags) => flags[1] = 1;

    static void SeesOrRefuses<T>(Action<T> work, Action<T> stop, T data)
    {
        Task stopper = Task.Delay(300).ContinueWith(_ => stop(data));
        try
        {
            work(data);
        }
        catch (NotSupportedException refusal)
        {
            Expect.True(refusal.Message.Contains("FlagsSetByLaunches.cs("), refusal.Message);
        }
        stopper.Wait();
    }

    public override void Check(HybRunner runner)
    {
        var job = new Job();
        SeesOrRefuses(runner.Bind(Work), runner.Bind(Stop), job);
        int[] flags = new int[2];
        SeesOrRefuses(runner.Bind(WorkOnArray), runner.Bind(StopArray), flags);
        Expect.Same((true, 1), (job.Stop, flags[1]), "the flags");
    }
}
