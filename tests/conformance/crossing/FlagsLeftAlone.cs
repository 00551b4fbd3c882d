using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A kernel may poll flags as long as it likes if the host leaves them alone.
public class FlagsLeftAlone : Case
{
    public sealed class Job
    {
        public volatile bool Stop;
        public volatile int Scale;
        public int Lock;
        public long Total;
    }

    const int Rounds = 100_000;

    [EntryPoint]
    static void IsNeverCancelled(Job job)
    {
        long i = 0;
        while (!job.Stop && i < Rounds) i++;
        job.Total = i;
    }

    [EntryPoint]
    static void ReadsOnce(Job job)
    {
        int scale = job.Scale;
        for (int i = 0; i < Rounds; i++) job.Total += scale;
    }

    [EntryPoint]
    static void StopsItself(Job job) => Parallel.For(0, 64, _ =>
    {
        for (int i = 0; !job.Stop; i++)
            if (i == Rounds) job.Stop = true;
        Interlocked.Increment(ref job.Total);
    });

    static void AddLocked(Job job)
    {
        while (Interlocked.CompareExchange(ref job.Lock, 1, 0) != 0) { }
        job.Total++;
        Volatile.Write(ref job.Lock, 0);
    }

    [EntryPoint]
    static void Locks(Job job) => Parallel.For(0, 1000, _ => AddLocked(job));

    [EntryPoint]
    static void LocksAlone(Job job)
    {
        for (int i = 0; i < Rounds; i++) AddLocked(job);
    }

    public override void Check(HybRunner runner)
    {
        long TotalOf(System.Action<Job> kernel)
        {
            var job = new Job { Scale = 2 };
            runner.Bind(kernel)(job);
            return job.Total;
        }

        Expect.Same([Rounds, 2 * Rounds, 64, 1000, Rounds],
            [TotalOf(IsNeverCancelled), TotalOf(ReadsOnce), TotalOf(StopsItself), TotalOf(Locks), TotalOf(LocksAlone)]);
    }
}
