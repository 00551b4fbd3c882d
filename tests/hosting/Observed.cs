using System.Diagnostics;
using System.Diagnostics.Metrics;
using Hybridizer.Runtime.CUDAImports;

// What a service needs of a runner: notices in its log, metrics, traces, and Dispose.
static class Observed
{
    const int Length = 100_000, Bytes = Length * sizeof(int);

    static readonly List<(string Name, double Value, string Tags)> Measured = [];

    [EntryPoint]
    static void Add(int count, int[] sums, int[] terms) => Parallel.For(0, count, i => sums[i] += terms[i]);

    [EntryPoint]
    static void Raise(IntResidentArray values) => Parallel.For(0, values.Length, i => values[i]++);

    [EntryPoint]
    static void Dispose(int[] values) => values[0] = 7;

    static void Main()
    {
        List<string> notices = [];
        HybLog.Handler = (level, text) => notices.Add($"{level}: {text}");
        HybRunner runner = HybRunner.Cuda();
        Check(notices.Exists(text => text.StartsWith("Warning: no GPU")) == (runner.Flavor != "CUDA"), "the fall-back");
        runner.Bind(Add, 1, 2000)(0, [], []);
        Check(notices[^1].StartsWith("Warning: a block of 2000"), "a notice from a launch");

        using var listener = new MeterListener();
        listener.InstrumentPublished = (instrument, _) =>
        {
            if (instrument.Meter.Name == "Hybridizer") listener.EnableMeasurementEvents(instrument);
        };
        listener.SetMeasurementEventCallback<long>((instrument, value, tags, _) => Note(instrument, value, tags));
        listener.SetMeasurementEventCallback<double>((instrument, value, tags, _) => Note(instrument, value, tags));
        listener.Start();
        Report(runner, listener);
        End(runner, listener);
        Console.WriteLine("passed");
    }

    static void Report(HybRunner runner, MeterListener listener)
    {
        List<Activity> activities = [];
        using var tracer = new ActivityListener
        {
            ShouldListenTo = source => source.Name == "Hybridizer",
            Sample = (ref ActivityCreationOptions<ActivityContext> _) => ActivitySamplingResult.AllData,
            ActivityStopped = activities.Add,
        };
        ActivitySource.AddActivityListener(tracer);
        using Activity request = new Activity("request").Start();
        int copied = runner.Flavor == "CUDA" ? Bytes : 0;

        runner.Bind(Add)(Length, new int[Length], new int[Length]);
        using var values = new IntResidentArray(Length) { [0] = 1 };
        runner.Bind(Raise)(values);
        runner.Record(() => runner.Bind(Raise)(values)).Replay();
        Check(values[0] == 3, "the launches");
        listener.RecordObservableInstruments();
        Check(IsAbout(3 * copied, Sum("device.io By", "upload")), "the bytes uploaded");
        Check(IsAbout(2 * copied, Sum("device.io By", "download")), "the bytes downloaded");
        Check(IsAbout(copied, Sum("device.memory.usage By", "used")), "the memory in use");
        Check(Sum("kernel.duration s", "Add") is > 0 and var time && time <= Sum("launch.duration s", "Add"), "times");
        Check(Throws<IndexOutOfRangeException>(() => runner.Bind(Add)(2, [0], [0])), "the fault");
        Check(Sum("launches {launch}", runner.Flavor) == 4, "the count of launches");
        Check(Sum("launches {launch}", "[error.type, System.IndexOutOfRangeException]") == 1, "the count of faults");

        string names = string.Join(", ", activities.Select(activity => activity.DisplayName));
        Check(names == "launch Observed.Add, launch Observed.Raise, launch replay, launch Observed.Add", names);
        Check(activities.TrueForAll(activity => activity.Parent == request), "the parents");
        Check(IsAbout(2 * copied, (long)activities[0].GetTagItem("hybridizer.upload.size")), "a launch's bytes");
        Check(activities[^1].Status == ActivityStatusCode.Error, "the status of the fault");
    }

    static void End(HybRunner runner, MeterListener listener)
    {
        int[] flag = [0], kept = new int[Length], ones = [.. Enumerable.Repeat(1, Length)];
        ((dynamic)runner).Dispose(flag);
        Check(flag[0] == 7, "an entry point named Dispose");
        var add = runner.Bind(Add);
        ResidentGraph graph = runner.KeepResident(kept);
        add(Length, kept, ones);
        using var values = new IntResidentArray(1);
        HybRecording recording = runner.Record(() => runner.Bind(Raise)(values));

        int[] sums = new int[Length];
        int launches = 0;
        Task<bool> busy = Task.Run(() => Throws<ObjectDisposedException>(() =>
        {
            for (; ; Interlocked.Increment(ref launches)) add(Length, sums, ones);
        }));
        SpinWait.SpinUntil(() => Volatile.Read(ref launches) > 2);
        runner.Dispose();
        Check(busy.Result && Array.TrueForAll(sums, sum => sum == launches), "launches in flight are whole");
        Check(kept[^1] == 1, "kept data come back");
        Action[] uses =
        [
            () => add(0, [], []), () => runner.Bind(Add), () => runner.For(0, 1, i => flag[i]++), recording.Replay,
            () => runner.KeepResident(kept), () => runner.Wrap(typeof(Observed)), graph.RefreshHost,
            () => runner.Sum(values), () => runner.Record(() => { }),
        ];
        for (int use = 0; use < uses.Length; use++) Check(Throws<ObjectDisposedException>(uses[use]), $"use {use}");
        runner.Dispose();

        using (HybRunner next = HybRunner.Cuda()) next.Bind(Add)(Length, sums, ones);
        Measured.Clear();
        listener.RecordObservableInstruments();
        Check(Sum("device.memory.usage By", "") < 4096, "device memory is given back");
    }

    static void Note(Instrument instrument, double value, ReadOnlySpan<KeyValuePair<string, object>> tags)
    {
        lock (Measured) Measured.Add(($"{instrument.Name} {instrument.Unit}", value, string.Join(" ", tags.ToArray())));
    }

    static double Sum(string name, string tag) =>
        Measured.Where(each => each.Name == $"hybridizer.{name}" && each.Tags.Contains(tag)).Sum(each => each.Value);

    // Arguments and headers cross too.
    static bool IsAbout(double expected, double found) => found >= expected && found <= expected * 1.01;

    static bool Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
            return false;
        }
        catch (T)
        {
            return true;
        }
    }

    static void Check(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException($"{what}\n{string.Join("\n", Measured.TakeLast(20))}");
    }
}
