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
    readonly Dictionary<(ResidentMemory Memory, Satellite Satellite), int> residentObjects = [];
    readonly Dictionary<KeptGraph, bool> writtenKept = [];
    readonly HashSet<Kernel> kernels = [];

    nint native;

    HybRecording(HybRunner runner)
    {
        (this.runner, device) = (runner, runner.Device);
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
        lock (gate)
        {
            ObjectDisposedException.ThrowIf(native == 0, this);
            using var scope = new DeviceScope(device);
            if (HasPostponed) RecordPostponedIfReady();
            CheckData();
            nint satellite;
            HybFault fault;
            HybStatus status = hyb_recording_replay(native, runner.Settings.Stream, &satellite, &fault);
            if (status != HybStatus.Faulted) Check(status);
            foreach (var (kept, couldPointOutside) in writtenKept) kept.NoteWrite(couldPointOutside);
            if (status == HybStatus.Faulted) throw Faults.ToException(Satellite.FromHandle(satellite), fault, []);
            ReplayPostponed();
        }
        GC.KeepAlive(this);
    }

    /// <summary>Frees the graph. The arrays stay.</summary>
    public void Dispose()
    {
        lock (gate)
        {
            hyb_recording_destroy(native);
            native = 0;
            residents.Clear();
            residentObjects.Clear();
            writtenKept.Clear();
            postponed.Clear();
        }
        GC.SuppressFinalize(this);
    }

    internal static HybRecording Of(HybRunner runner, Action launches)
    {
        if (inProgress is not null) throw new InvalidOperationException("This thread is recording already.");
        var recording = new HybRecording(runner);
        try
        {
            recording.Capture(launches);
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
        // Running it now would put it ahead of the launches before it.
        if (launcher != runner || runner.Device != device)
            throw new InvalidOperationException(
                $"{kernel.Name} was launched through another runner, or on another GPU, than the one that records.");
        foreach (KernelStatic field in kernel.Statics)
        {
            if (field.IsReadOnly) continue;
            graph.Origin = field.Origin;
            throw graph.Refusal("a recorded launch cannot follow its value; make it readonly, or a parameter");
        }
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, graph.NodeCount)) Note(node, graph, kernel.Satellite);
        HybStatus status = hyb_recording_add(native, launch);
        if (status == HybStatus.Argument) throw new NotSupportedException(LastMessage);
        Check(status);
        kernels.Add(kernel);
        foreach (KeptGraph kept in graph.Kept)
        {
            if (graph.Writes(kept.Memory))
                writtenKept[kept] = writtenKept.GetValueOrDefault(kept) || kept.CouldPointInto(graph, kernel.Allocates);
        }
    }

    void Note(in Node node, Graph graph, Satellite satellite)
    {
        switch (node.Kind)
        {
            case NodeKind.Resident:
                residents.Add((ResidentMemory)node.Owner!);
                break;
            case NodeKind.ResidentObject:
                var (type, _) = satellite.Types.DescribeObject(node.Owner!.GetType());
                residentObjects[(((IResidentOwner)node.Owner).Memory, satellite)] = type;
                break;
            // These cannot change, or are on the device.
            case NodeKind.Argument or NodeKind.Static or NodeKind.String or NodeKind.Kept:
            case NodeKind.Object when node.Layout!.Steps.Length == 0:
                break;
            default:
                graph.Origin = node.Origin;
                string what = node.Owner is null ? "host memory" : $"a {node.Owner.GetType()}";
                throw graph.Refusal(
                    $"a recorded launch copies nothing, but it reaches {what}; use a resident array, or KeepResident");
        }
    }

    void CheckData()
    {
        if (HotReload.Generation != 0)
        {
            foreach (Kernel kernel in kernels) kernel.Satellite.RequireCurrent(kernel.Index, hasKeptData: true);
        }
        foreach (ResidentMemory memory in residents)
        {
            if (memory.IsDisposed)
                throw new ObjectDisposedException(null,
                    "A resident array of the recording was disposed, or a kept graph was disposed or replaced by " +
                    "RefreshDevice. Record the launches again.");
        }
        // A DevicePointer may have been set since.
        foreach (var ((memory, satellite), type) in residentObjects)
        {
            if (memory.FindDeviceObject(satellite) is null) memory.UpdateDeviceObject(satellite, type);
        }
    }
}
