using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The shape and stream of launches. It never changes, so a launch reads all of it at one instant.</summary>
internal sealed record LaunchSettings(dim3 Grid, dim3 Block, int SharedBytes, bool HasShape, nint Stream,
    bool UseGridSync = false);

/// <summary>
/// One launch in the making. The code from <see cref="LaunchEmitter"/> hands it each argument, then calls
/// <see cref="Run"/>, and <see cref="End"/> whatever happens. Each thread reuses one, so a launch allocates nothing.
/// </summary>
internal sealed unsafe partial class Launch
{
    // Past these, the memory of a launch is not worth holding on to.
    const int ReusedNodes = 1 << 12, ReusedBytes = 1 << 22;

    [ThreadStatic]
    static Launch? reused;

    readonly Graph graph = new();
    readonly Transfer transfer = new();

    HybRunner runner = null!;
    Kernel kernel = null!;
    LaunchSettings settings = null!;
    object? target;
    DeviceScope device;
    bool isInUse;

    [MethodImpl(Hot)]
    internal static Launch Begin(HybRunner runner, Kernel kernel, LaunchSettings settings, object? target)
    {
        bool postpones = (!kernel.AreConstructorsDone && kernel.RunStaticConstructors().Length > 0)
            || HybRecording.InProgress is { HasPostponed: true };
        Launch launch = Open(runner, kernel, settings, target, mayBeDirect: !postpones);
        if (postpones) launch.postponed = launch.Describe();
        return launch;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static Launch Open(HybRunner runner, Kernel kernel, LaunchSettings settings, object? target, bool mayBeDirect)
    {
        Launch launch = reused ??= new Launch();
        // A ToString called for a kernel's output may launch too.
        if (launch.isInUse) launch = new Launch();
        (launch.runner, launch.kernel, launch.settings, launch.target) = (runner, kernel, settings, target);
        runner.LastKernelDuration.Restart();
        KeptGraph[] kept = runner.Kept;
        launch.isDirect = mayBeDirect && kernel.CanBeDirect && kept.Length == 0 && HybRecording.InProgress is null;
        if (!launch.isDirect) launch.graph.Begin(kernel.Satellite, kernel.Name, kept);
        launch.graph.Image.Resize(0);
        launch.graph.Image.Append(kernel.ArgumentsEnd, 1);
        if (kernel.UsesStatics) launch.graph.Image.Append(kernel.Satellite.Manifest->StaticsSize, 1);
        launch.device = runner.EnterDevice();
        launch.isInUse = true;
        return launch;
    }

    void WriteSequence(KernelParameter parameter, object sequence)
    {
        bool isArray = parameter.Type.Kind == HybTypeKind.Array;
        Layout element = parameter.Element;
        int root = BeginRoot(parameter);
        switch (sequence)
        {
            case Array array when isArray:
                graph.WriteArray(array, parameter.Type, parameter.Offset);
                break;
            case Array array:
                graph.AddLink(parameter.Offset, graph.VisitArray(array, element));
                SetLength(parameter, array.Length);
                break;
            case IResidentOwner { Memory: var memory }:
                if (!element.IsBlittable) throw graph.ResidentLayoutRefusal(memory);
                if (memory.Count > int.MaxValue)
                    throw graph.Refusal(
                        "the resident array is too long for an array; declare the parameter as resident");
                graph.AddLink(parameter.Offset, graph.VisitResident(memory));
                SetLength(parameter, (int)memory.Count);
                break;
            default:
                throw graph.Refusal($"it must be an array or a resident array, not a {sequence.GetType()}");
        }
        graph.EndRoot(root);
    }

    /// <summary>
    /// Device memory in place of an array or an object. Its length is unknown, so no index is out of range.
    /// </summary>
    internal void PassAddress(int index, nint address)
    {
        postponed?.Pass(index, Argument.OfAddress(address));
        KernelParameter parameter = kernel.Parameters[index];
        *(nint*)(graph.Image.Start + parameter.Offset) = address;
        if (address != 0 && parameter.Type.Kind == HybTypeKind.Array) SetLength(parameter, int.MaxValue);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    HybLaunch Request() => new()
    {
        Satellite = kernel.Satellite.Handle,
        EntryPoint = kernel.Index,
        Stream = settings.Stream,
        Flags = (settings.HasShape ? 0 : HybLaunch.DefaultShape) | (settings.UseGridSync ? HybLaunch.GridSync : 0),
        Shape = new HybShape { Grid = settings.Grid, Block = settings.Block, SharedBytes = settings.SharedBytes },
        StaticsBuffer = kernel.UsesStatics ? 0 : HybLaunch.NoBuffer,
    };

    void RunWithGraph()
    {
        PassImplicitArguments();
        graph.Complete();
        if (graph.Kept.Length > 0 && kernel.Satellite.IsGpu) RefuseKeptElsewhere();
        kernel.FollowedPointers?.Check(kernel, graph);

        HybLaunch launch = Request();
        PassConstructorStates(ref launch);
        transfer.Prepare(graph, kernel.ArgumentsEnd, ref launch);
        if (HybRecording.InProgress is { } recording)
        {
            recording.Add(runner, kernel, graph, &launch);
            return;
        }
        if (unready.Length == 0 && kernel.ResidentStatics?.Find(graph, kernel.ArgumentsEnd) is { } statics)
            transfer.ReplaceImage(statics, ref launch);
        HybLaunchResult result = default;
        HybStatus status = Send(&launch, &result);
        if (status != HybStatus.Faulted) NativeRuntime.Check(status, kernel.Name);
        if (Faults.IsForPendingClass(result.Fault)) undoneBy = result.Fault;
        else Conclude(result);
    }

    // No step that throws keeps the later ones from running.
    void Conclude(in HybLaunchResult result)
    {
        // The log is the runtime's only until this thread's next launch.
        byte[] log = result.OutputSize == 0
            ? []
            : new ReadOnlySpan<byte>(result.Output, checked((int)result.OutputSize)).ToArray();
        bool hasFaulted = result.Fault.Kind != HybFaultKind.None;
        try
        {
            // What it brings to the host may come from an earlier launch that did not wait.
            if (transfer.HasHostBuffers && (transfer.HasResidents || settings.Stream != 0)) Faults.ThrowIfDeferred();
            if (!hasFaulted) transfer.Finish(graph, kernel.ArgumentsEnd, kernel.Allocates);
        }
        finally
        {
            try
            {
                if (graph.Kept.Length > 0) NoteWritesToKept();
            }
            finally
            {
                Print(log, result.OutputOverflowed != 0);
            }
        }
        if (hasFaulted) throw Faults.ToException(kernel.Satellite, result.Fault, log);
    }

    void Print(byte[] log, bool hasOverflowed)
    {
        if (log.Length > 0) KernelOutput.Replay(log, kernel.Satellite.Types);
        // A line of the console that finds no room is a fault, so this is about traces.
        if (hasOverflowed)
            Console.Error.WriteLine(
                $"hybridizer: {kernel.Name} wrote more than a launch can hold; some output is lost");
    }

    void ClearGraph()
    {
        transfer.Unpin();
        (unready, undoneBy) = ([], null);
        if (graph.NodeCount <= ReusedNodes && graph.Image.Size <= ReusedBytes)
        {
            graph.Clear();
            return;
        }
        graph.Dispose();
        transfer.Dispose();
        if (reused == this) reused = null;
    }

    int BeginRoot(KernelParameter parameter)
    {
        graph.Origin = parameter.Origin;
        return graph.BeginRoot(parameter.Direction);
    }

    void WriteValue(KernelParameter parameter, ref byte value)
    {
        int root = BeginRoot(parameter);
        graph.Write(parameter.Layout, ref value, parameter.Offset);
        graph.EndRoot(root);
    }

    void WriteView(KernelParameter parameter, void* start, int length)
    {
        int root = BeginRoot(parameter);
        graph.WriteView(start, length, parameter.Layout, parameter.Offset, parameter.MayBeWriteProtected);
        graph.EndRoot(root);
        if (parameter.Type.Kind != HybTypeKind.Reference) SetLength(parameter, length);
    }

    // A span and an array both start with a pointer and a length.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void SetLength(KernelParameter parameter, int length)
    {
        var header = (HybArray*)(graph.Image.Start + parameter.Offset);
        header->Length = length;
        if (parameter.Type.Kind == HybTypeKind.Array) header->Type = parameter.Type.Id;
    }

    void PassImplicitArguments()
    {
        if (kernel.This is { } self && target != AlreadyPassed)
        {
            if (target is null)
                throw new InvalidOperationException(
                    $"{kernel.Name} is an instance method; launch it through Wrap(instance).");
            WriteValue(self, ref Unsafe.As<object, byte>(ref target));
        }
        foreach (KernelFunctionPointer pointer in kernel.FunctionPointers)
            *(long*)(graph.Image.Start + kernel.ArgumentsEnd + pointer.Offset) = pointer.Difference;
        foreach (KernelStatic field in kernel.Statics)
        {
            // Reading it would run the static constructor.
            if (IsUnready(field.Owner)) continue;
            graph.Origin = field.Origin;
            graph.AddStatic(field.Address, field.Layout, kernel.ArgumentsEnd + field.Offset, field.Direction);
        }
    }

    void RefuseKeptElsewhere()
    {
        int current = DeviceScope.Current;
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, graph.NodeCount))
        {
            if (node.Kind != NodeKind.Kept || graph.Kept[node.Buffer].Device == current) continue;
            graph.Origin = node.Origin;
            throw graph.Refusal(
                $"it is kept resident on GPU {graph.Kept[node.Buffer].Device}, but the launch is on GPU {current}");
        }
    }

    void NoteWritesToKept()
    {
        foreach (KeptGraph kept in graph.Kept)
        {
            if (graph.Writes(kept.Memory)) kept.NoteWrite(kept.CouldPointInto(graph, kernel.Allocates));
        }
    }
}
