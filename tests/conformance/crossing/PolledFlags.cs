using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A kernel that polls a flag sees the host set it, or is refused with the line. None of these loops ends by itself.
public class PolledFlags : Case
{
    public sealed class Job
    {
        public volatile bool Stop, Started;
        public volatile int State;
        public volatile string? Answer;
        public long Ticket, Rounds;
        public int Plain;

        public bool ShouldStop => Stop;
    }

    const long Forever = long.MaxValue;

    static volatile bool stopAll;

    [EntryPoint]
    static void Waits(Job job)
    {
        while (job.Answer is null) { }
    }

    [EntryPoint]
    static void Counts(Job job)
    {
        while (job.Rounds < Forever && !job.ShouldStop) job.Rounds++;
    }

    [EntryPoint]
    static void PollsStatic(Job job) => Parallel.For(0, 64, _ =>
    {
        for (long i = 0; i < Forever; i++)
            if (stopAll) break;
    });

    [EntryPoint]
    static void ReadsAtomically(Job job)
    {
        for (long i = 0; i < Forever && Interlocked.Read(ref job.Ticket) == 0; i++) job.Rounds = i;
    }

    [EntryPoint]
    static void ReadsByMethod(Job job)
    {
        while (Volatile.Read(ref job.Plain) == 0) { }
    }

    [EntryPoint]
    static void TakesTicket(Job job)
    {
        while (Interlocked.CompareExchange(ref job.Ticket, 0, 1) != 1) { }
    }

    [EntryPoint]
    static void Greets(Job job)
    {
        job.Started = true;
        while (job.Rounds < Forever && !job.Stop) job.Rounds++;
    }

    [EntryPoint]
    static void TakesTurns(Job job)
    {
        job.State = 1;
        while (job.State != 2) { }
    }

    // The kernel's own threads would set the flag too, if they found something.
    [EntryPoint]
    static void Searches(Job job) => Parallel.For(0, 64, _ =>
    {
        for (long i = 0; !job.Stop; i++)
            if (i == job.Ticket - 1) job.Stop = true;
    });

    [EntryPoint]
    static void PollsElement(int[] flags)
    {
        for (long i = 0; i < Forever && Volatile.Read(ref flags[1]) == 0; i++) flags[0] = 1;
    }

    [EntryPoint]
    static void PollsReference(ref int flag)
    {
        while (Volatile.Read(ref flag) == 0) { }
    }

    static void SeesOrRefuses(Action launch, Action stop, Func<bool>? isReady = null)
    {
        using var ended = new ManualResetEventSlim();
        var host = new Thread(() =>
        {
            while (!ended.Wait(200) && isReady?.Invoke() == false) { }
            stop();
        });
        host.Start();
        try
        {
            launch();
        }
        catch (NotSupportedException refusal)
        {
            Expect.True(refusal.Message.Contains("PolledFlags.cs(") && refusal.Message.Contains("several launches"),
                refusal.Message);
        }
        ended.Set();
        host.Join();
    }

    public override void Check(HybRunner runner)
    {
        void Try(Action<Job> kernel, Action<Job> stop, Func<Job, bool>? isReady = null)
        {
            var job = new Job();
            Action<Job> launch = runner.Bind(kernel);
            SeesOrRefuses(() => launch(job), () => stop(job), () => isReady?.Invoke(job) ?? true);
        }

        Try(Waits, job => job.Answer = "yes");
        Try(Counts, job => job.Stop = true);
        Try(PollsStatic, _ => stopAll = true);
        Try(ReadsAtomically, job => Interlocked.Increment(ref job.Ticket));
        Try(TakesTicket, job => Interlocked.Increment(ref job.Ticket));
        Try(Greets, job => job.Stop = true, job => job.Started);
        Try(TakesTurns, job => job.State = 2, job => job.State == 1);
        Try(Searches, job => job.Stop = true);

        int[] flags = new int[2], more = new int[1];
        SeesOrRefuses(() => runner.Bind(PollsElement)(flags), () => Volatile.Write(ref flags[1], 1));
        SeesOrRefuses(() => runner.Bind(PollsReference)(ref more[0]), () => Volatile.Write(ref more[0], 1));

        var kept = new Job();
        using (runner.KeepResident(kept))
        {
            SeesOrRefuses(() => runner.Bind(Counts)(kept), () => kept.Stop = true);
            SeesOrRefuses(() => runner.Bind(ReadsByMethod)(kept), () => Volatile.Write(ref kept.Plain, 1));
        }
    }
}
