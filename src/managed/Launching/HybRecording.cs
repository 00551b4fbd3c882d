using System;
using System.Collections.Generic;
using System.Threading;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

public sealed partial class HybRunner
{
    /// <summary>
    /// Calls <paramref name="launches"/> once, and keeps the launches that it makes through this runner instead of
    /// running them. Their arrays and objects must be resident; numbers and shapes stay as they are now.
    /// </summary>
    /// <exception cref="NotSupportedException">A launch cannot be recorded.</exception>
    public HybRecording Record(Action launches)
    {
        ArgumentNullException.ThrowIfNull(launches);
        ThrowIfDisposed();
        return HybRecording.Of(this, launches);
    }
}

/// <summary>The launches that <see cref="HybRunner.Record"/> kept. On a GPU they are a CUDA graph.</summary>
public sealed unsafe partial class HybRecording : IDisposable
{
    [ThreadStatic]
    static HybRecording? inProgress;

    // On any thread. Launches test it first, which is quicker than finding a thread's own field.
    static int countInProgress;

    readonly HybRunner runner;
    readonly int device;
    readonly object gate = new();

    // The native recording points into these, so they must live, and be checked before each replay.
    readonly HashSet<ResidentMemory> residents = [];
    readonly KeptAccess kept = new();
    readonly WriteBack writeBack = new();
    readonly HashSet<Kernel> kernels = [];
    readonly List<IDisposable> temporaries = [];

    nint native; // 0 without the native runtime
    bool isDisposed;

    HybRecording(HybRunner runner)
    {
        (this.runner, device) = (runner, runner.Device);
        if (!RuntimePresence.IsPresent) return;
        nint created;
        Check(hyb_recording_create(&created));
        native = created;
    }

    /// <summary>Frees the graph if <see cref="Dispose"/> was not called.</summary>
    ~HybRecording() => Dispose();

    internal static HybRecording? InProgress => countInProgress > 0 ? inProgress : null;

    /// <summary>
    /// Runs the launches in order, on the runner's stream and the GPU that they were recorded for. It waits, and
    /// throws a fault, when a launch would.
    /// </summary>
    /// <exception cref="ObjectDisposedException">Something that the launches use is gone.</exception>
    public void Replay()
    {
        if (InProgress is not null) throw new InvalidOperationException("A replay cannot be recorded.");
        runner.ThrowIfDisposed();
        if (Telemetry.IsOn) Instruments.Measure("replay", runner.Flavor, ReplayAll);
        else ReplayAll();
    }

    void ReplayAll()
    {
        lock (gate)
        {
            ObjectDisposedException.ThrowIf(isDisposed, this);
            using var scope = new DeviceScope(device);
            if (HasPostponed) RecordPostponedIfReady();
            try
            {
                CheckData();
                if (native != 0) ReplayRecorded();
            }
            finally
            {
                kept.Release();
            }
            ReplayPostponed();
        }
        GC.KeepAlive(this);
    }

    /// <summary>Frees the graph. The arrays stay.</summary>
    public void Dispose()
    {
        lock (gate)
        {
            if (native != 0) hyb_recording_destroy(native);
            (native, isDisposed) = (0, true);
            residents.Clear();
            kept.Clear();
            postponed.Clear();
            temporaries.ForEach(array => array.Dispose());
            temporaries.Clear();
        }
        GC.SuppressFinalize(this);
    }

    /// <summary>For an array that only recorded launches use.</summary>
    internal void Own(IDisposable temporary) => temporaries.Add(temporary);

    internal static HybRecording Of(HybRunner runner, Action launches)
    {
        if (inProgress is not null) throw new InvalidOperationException("This thread is recording already.");
        var recording = new HybRecording(runner);
        try
        {
            recording.Capture(launches);
            runner.Own(recording);
            return recording;
        }
        catch
        {
            recording.Dispose();
            throw;
        }
    }

    // This thread's launches come here meanwhile.
    void Capture(Action launches)
    {
        HybRecording? outer = inProgress;
        inProgress = this;
        Interlocked.Increment(ref countInProgress);
        try
        {
            launches();
        }
        finally
        {
            Interlocked.Decrement(ref countInProgress);
            inProgress = outer;
        }
    }

    internal void Add(HybRunner launcher, Kernel kernel, Graph graph, HybLaunch* launch)
    {
        RequireOwn(launcher, kernel.Name);
        foreach (KernelStatic field in kernel.Statics)
        {
            if (field.IsReadOnly) continue;
            graph.Origin = field.Origin;
            throw graph.Refusal("a recorded launch cannot follow its value; make it readonly, or a parameter");
        }
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, graph.NodeCount)) Note(node, graph);
        foreach (ref readonly Run run in graph.Runs.AsSpan(0, graph.RunCount))
        {
            for (int number = run.First; number < run.End && !run.IsStatic; number++)
            {
                // These cannot change, or are on the device.
                if (graph.Items[number] is not ({ IsNode: true } or { Kind: ItemKind.String }
                    or { Kind: ItemKind.Object, Layout.Steps: [] }))
                    throw Unrecordable(graph, graph.Items[number].Owner, run.Origin);
            }
        }
        HybStatus status = hyb_recording_add(native, launch);
        if (status == HybStatus.Argument) throw new NotSupportedException(LastMessage);
        Check(status);
        kernels.Add(kernel);
        kept.Add(graph, kernel.Uses);
    }

    // Running it now would put it ahead of the launches before it.
    void RequireOwn(HybRunner launcher, string name)
    {
        if (launcher != runner || runner.Device != device)
            throw new InvalidOperationException(
                $"{name} was launched through another runner, or on another GPU, than the one that records.");
    }

    void Note(in Node node, Graph graph)
    {
        if (node.Kind == NodeKind.Pinned) throw Unrecordable(graph, node.Owner, node.Origin);
        if (node.Owner is ResidentMemory memory) residents.Add(memory);
    }

    static NotSupportedException Unrecordable(Graph graph, object owner, string origin) => graph.Refusal(
        "a recorded launch copies nothing, but it reaches " +
        $"{(owner is View ? "host memory" : $"a {owner.GetType()}")}; use a resident array, or KeepResident", origin);

    void ReplayRecorded()
    {
        nint satellite;
        HybFault fault;
        HybStatus status = hyb_recording_replay(native, runner.Settings.Stream, &satellite, &fault);
        if (status != HybStatus.Faulted) Check(status);
        try
        {
            kept.AddSentTo(writeBack);
            kept.Finish(writeBack);
            if (writeBack.Failure is { } failure) throw failure;
        }
        finally
        {
            writeBack.Clear();
        }
        if (status == HybStatus.Faulted) throw Faults.ToException(Satellite.FromHandle(satellite), fault, []);
    }

    void CheckData()
    {
        if (HotReload.Generation != 0)
        {
            foreach (Kernel kernel in kernels) kernel.Satellite.RequireCurrent(kernel.Index, hasKeptData: true);
        }
        bool isGone = !kept.TryHold();
        foreach (ResidentMemory memory in residents) isGone |= memory.IsDisposed;
        if (isGone)
            throw new ObjectDisposedException(null,
                "A resident array of the recording was disposed, or a kept graph was disposed or must be uploaded " +
                "again: after RefreshDevice, another runner's writes, or new references. Record the launches again.");
    }
}
