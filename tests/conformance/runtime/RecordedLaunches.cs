using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A replay gives what the launches give, and what it could not follow is refused when it is recorded.
public class RecordedLaunches : Case
{
    public class Tally
    {
        public int Step;
        public int[] Counts;
    }

    static readonly int Offset = int.Parse("7");
    static int changing = 1;

    [EntryPoint]
    public static void Add(IntResidentArray to, IntResidentArray from, int count) =>
        Parallel.For(0, count, i => to[i] += from[i]);

    [EntryPoint]
    public void Shift(int[] values) => Parallel.For(0, values.Length, i => values[i] += Offset);

    [EntryPoint]
    public static void Count(Tally tally) => Parallel.For(0, tally.Counts.Length, i => tally.Counts[i] += tally.Step);

    [EntryPoint]
    public static void Follow(IntResidentArray values) => values[0] = changing;

    [EntryPoint]
    public static void Print(int value) => Console.WriteLine(value);

    public override void Check(HybRunner runner)
    {
        changing++;
        ReplaysOnResidentArrays(runner);
        ReplaysOnKeptGraphs(runner);
        Refuses(runner);
    }

    void ReplaysOnResidentArrays(HybRunner runner)
    {
        using IntResidentArray a = new(300), b = new(300) { [299] = 1 };
        var add = runner.Bind(Add);
        using HybRecording steps = runner.Record(() =>
        {
            add(a, b, 300);
            add(b, a, 300);
        });
        Expect.Same(0, a[299], "before any replay");
        for (int round = 0; round < 3; round++) steps.Replay();
        Expect.Same((8, 13), (a[299], b[299]), "after three replays");

        a[299] = 100;
        cuda.StreamCreate(out cudaStream_t stream);
        runner.Stream = stream;
        steps.Replay();
        Expect.Same((113, 126), (a[299], b[299]), "on a stream, after a write on the host");
        // Now and then the count also moves by a few hundred bytes once, in a process that has run other cases.
        long fewest = long.MaxValue;
        for (int round = 0; round < 4; round++)
        {
            long allocated = GC.GetAllocatedBytesForCurrentThread();
            steps.Replay();
            fewest = Math.Min(fewest, GC.GetAllocatedBytesForCurrentThread() - allocated);
        }
        Expect.Same(0, fewest, "bytes that a replay allocates");

        using HybRecording tooFar = runner.Record(() => add(a, b, 301));
        Expect.Throws<IndexOutOfRangeException>(() =>
        {
            tooFar.Replay();
            cuda.StreamSynchronize(stream);
        }, "RecordedLaunches.cs(");
        runner.Stream = default;
        cuda.StreamDestroy(stream);
        Expect.Throws<IndexOutOfRangeException>(tooFar.Replay, "RecordedLaunches.cs(");

        (a[299], b[299]) = (1, 2);
        cuda.Malloc(out IntPtr memory, a.Size);
        a.DevicePointer = memory;
        steps.Replay();
        Expect.Same((3, 5), (a[299], b[299]), "after the array has moved");

        dynamic kernels = runner.Wrap(this);
        using HybRecording shift = runner.Record(() => kernels.Shift(b));
        shift.Replay();
        Expect.Same(12, b[299], "with 'this' and a readonly static");
        a.Dispose();
        cuda.Free(memory);
        Expect.Throws<ObjectDisposedException>(steps.Replay, "Record the launches again");
    }

    static void ReplaysOnKeptGraphs(HybRunner runner)
    {
        var tally = new Tally { Step = 3, Counts = new int[2] };
        using ResidentGraph kept = runner.KeepResident(tally);
        using HybRecording count = runner.Record(() => runner.Bind(Count)(tally));
        for (int round = 1; round <= 2; round++)
        {
            count.Replay();
            kept.RefreshHost();
            Expect.Same([3 * round, 3 * round], tally.Counts, "a kept graph");
        }
        kept.RefreshDevice();
        Expect.Throws<ObjectDisposedException>(count.Replay, "RefreshDevice");
    }

    void Refuses(HybRunner runner)
    {
        using var values = new IntResidentArray(1);
        var tally = new Tally { Counts = [] };
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.Bind(Shift)(new int[1])),
            "argument 'values': a recorded launch copies nothing");
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.Bind(Count)(tally)), "argument 'tally'");
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.Bind(Follow)(values)), "changing");
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.Bind(Print)(1)), "it formats text");
        Expect.Throws<InvalidOperationException>(() => runner.Record(() => runner.Record(() => { })), "already");
        using HybRecording empty = runner.Record(() => { });
        Expect.Throws<InvalidOperationException>(() => runner.Record(empty.Replay), "A replay cannot be recorded");
        Expect.Throws<InvalidOperationException>(
            () => runner.Record(() => HybRunner.Cuda().Bind(Add)(values, values, 1)), "another runner");
        runner.Bind(Follow)(values);
        Expect.Same(changing, values[0], "a launch after the refusals");
    }
}
