using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The shape and stream of launches. It never changes, so a launch reads all of it at one instant.</summary>
internal sealed record LaunchSettings(dim3 Grid, dim3 Block, int SharedBytes, bool HasShape, nint Stream,
    bool UseGridSync = false)
{
    /// <summary>It stops the kernel. This and the next are set only for one launch, and never in a runner's.</summary>
    internal CancellationToken Token { get; init; }

    internal QueuedLaunch? Queued { get; init; }

    internal bool IsControlled => Queued is not null || Token.CanBeCanceled;
}

/// <summary>
/// One launch in the making. The code from <see cref="LaunchEmitter"/> hands it each argument, then calls
/// <see cref="Run"/>, and <see cref="End"/> whatever happens. Each thread reuses one, so a launch allocates nothing.
/// </summary>
internal sealed unsafe partial class Launch
{
    [ThreadStatic]
    static Launch? reused;

    readonly Graph graph = new();
    readonly Transfer transfer;
    readonly Turn turn;
    readonly KeptAccess kept = new();
    readonly WriteBack writeBack = new();
    readonly HostLocks locks = new();

    HybRunner runner = null!;
    Kernel kernel = null!;
    LaunchSettings settings = null!;
    object? target;
    DeviceScope device;
    bool isInUse;

    Launch() => (transfer, turn) = (new Transfer(graph), new Turn(graph));

    [MethodImpl(Hot)]
    internal static Launch Begin(HybRunner runner, Kernel kernel, LaunchSettings settings, object? target)
    {
        if (given is { } own) return BeginGiven(runner, kernel, own, target);
        if (runner.IsDisposed) runner.ThrowIfDisposed(kernel.Method);
        if (HotReload.Generation != 0 && kernel.InDotNet is null)
            kernel.Satellite.RequireCurrent(kernel.Index, runner.KeepsAnyGraph);
        bool postpones = kernel.InDotNet is not null
            || (!kernel.AreConstructorsDone && kernel.RunStaticConstructors().Length > 0)
            || (HybRecording.InProgress is { } recording && (recording.HasPostponed || kernel.Allocates));
        Launch launch = Open(runner, kernel, settings, target, mayBeDirect: !postpones);
        launch.canPark = settings.Queued is not null && !postpones && !VerifyMode.IsOn;
        if (postpones) launch.postponed = launch.Describe();
        return launch;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static Launch Open(HybRunner runner, Kernel kernel, LaunchSettings settings, object? target, bool mayBeDirect)
    {
        Launch launch = settings.Queued is { Parked: not null } queued ? Unpark(queued)
            : kernel.IsCollectible ? Interlocked.Exchange(ref kernel.IdleLaunch, null) ?? new Launch()
            : (kernel.WasLarge ? Spare.Take() : null) ?? (reused ??= new Launch());
        // A ToString called for a kernel's output may launch too.
        if (launch.isInUse) launch = new Launch();
        (launch.runner, launch.kernel, launch.settings, launch.target) = (runner, kernel, settings, target);
        runner.LastKernelDuration.Restart();
        launch.isDirect =
            mayBeDirect && kernel.CanBeDirect && HybRecording.InProgress is null && !settings.IsControlled;
        launch.graph.Image.Resize(0);
        launch.graph.Image.Append(kernel.ArgumentsEnd, 1);
        if (kernel.UsesStatics) launch.graph.Image.Append(kernel.Satellite.Manifest->StaticsSize, 1);
        if (!launch.isDirect && kernel.InDotNet is null) launch.BeginGraph();
        launch.device = runner.EnterDevice();
        launch.isInUse = true;
        return launch;
    }

    void BeginGraph() => graph.Begin(kernel.Satellite, kernel.Name, runner,
        (kernel.FollowsPointersOnHost ? GraphOptions.PinsAllArrays : GraphOptions.None)
        | (HybRecording.InProgress is null ? GraphOptions.None : GraphOptions.LinksAllPointers));

    void WriteSequence(KernelParameter parameter, object sequence)
    {
        graph.Origin = parameter.Origin;
        long length = sequence switch
        {
            Array array => array.LongLength,
            IResidentOwner owner when !parameter.Element.IsBlittable => throw graph.ResidentLayoutRefusal(owner.Memory),
            IResidentOwner { Memory.Count: > int.MaxValue } =>
                throw graph.Refusal("the resident array is too long for an array; declare the parameter as resident"),
            IResidentOwner owner => owner.Memory.Count,
            _ => throw graph.Refusal($"it must be an array or a resident array, not a {sequence.GetType()}"),
        };
        SetLength(parameter, (int)length);
        int arrayType =
            sequence is Array && parameter.Type.Kind == HybTypeKind.Array ? parameter.Type.Id : HybType.None;
        graph.AddReference(sequence as Array ?? (object)((IResidentOwner)sequence).Memory, parameter.Offset,
            parameter.Direction, parameter.Element, arrayType);
    }

    /// <summary>
    /// Device memory in place of an array or an object. Its length is unknown, so no index is out of range.
    /// </summary>
    internal void PassAddress(int index, nint address)
    {
        postponed?.Pass(index, Argument.OfAddress(address));
        if (kernel.InDotNet is { } inDotNet) throw inDotNet.Refusal("a device address in place of an array or object");
        KernelParameter parameter = kernel.Parameters[index];
        if (address != 0 && kernel.Allocates && parameter.Direction.Has(Direction.Written)
            && (parameter.Type.Kind == HybTypeKind.Class ? parameter.Type.Contents : parameter.Element).HasReferences
            && !parameter.Type.Type.IsAssignableTo(typeof(IResidentOwner)))
            throw new NotSupportedException(
                $"{kernel.Name}, {parameter.Origin}: new objects cannot be left at a device address; pass the object.");
        *(nint*)(graph.Image.Start + parameter.Offset) = address;
        if (address != 0 && parameter.Type.Kind == HybTypeKind.Array) SetLength(parameter, int.MaxValue);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void Request(out HybLaunch launch)
    {
        launch = default;
        (launch.Satellite, launch.EntryPoint, launch.Stream) = (kernel.Satellite.Handle, kernel.Index, settings.Stream);
        launch.Flags =
            (settings.HasShape ? 0 : HybLaunch.DefaultShape) | (settings.UseGridSync ? HybLaunch.GridSync : 0)
            | (settings.Queued is null ? 0 : HybLaunch.Concurrent) | (kernel.HasPlainResult ? HybLaunch.HostResult : 0);
        launch.Shape.Grid = settings.Grid;
        launch.Shape.Block = settings.Block;
        launch.Shape.SharedBytes = settings.SharedBytes;
        launch.StaticsBuffer = kernel.UsesStatics ? 0 : HybLaunch.NoBuffer;
    }

    void RunWithGraph()
    {
        if (!canPark) Gather();
        kernel.FollowedPointers?.Check(kernel, graph);

        Request(out HybLaunch launch);
        PassConstructorStates(ref launch);
        transfer.Prepare(kernel.ArgumentsEnd, ref launch);
        if (HybRecording.InProgress is { } recording)
        {
            recording.Add(runner, kernel, graph, &launch);
            return;
        }
        if (unready.Length == 0 && kernel.ResidentStatics?.Find(graph, kernel.ArgumentsEnd) is { } statics)
            transfer.ReplaceImage(statics, ref launch);
        using Signals? signals = Signals.Open(kernel, graph, settings.Token, ref launch);
        using HostWatch? watch = HostWatch.Open(kernel, turn, ref launch);
        transfer.AwaitAddresses(ref launch, watch);
        using LaunchHeap? heap = kernel.Allocates ? LaunchHeap.Open(kernel.Satellite.IsGpu, ref launch) : null;
        writeBack.Heap = heap;
        HybLaunchResult result = default;
        HybStatus status = Send(&launch, &result);
        if (status != HybStatus.Faulted) NativeRuntime.Check(status, kernel.Name);
        watch?.Finish(ref result.Fault);
        if (Faults.IsForPendingClass(result.Fault)) undoneBy = result.Fault;
        else if (!HasNothingToConclude(result)) Conclude(result, signals);
    }

    // Ends with the graph as it is at the launch's turn, and with the kept graphs that it reaches held. False if
    // the launch is parked instead.
    bool Gather()
    {
        PassImplicitArguments();
        for (bool isFirst = true; ; isFirst = false)
        {
            int typeCount = kernel.TypeTables.Length > 0 ? kernel.Satellite.Types.NumberEnd : 0;
            if (!TakeTurn()) return false;
            // The graph may hold a Type that had no number, and so no row, when the tables were read.
            if (typeCount > 0 && typeCount < kernel.Satellite.Types.NumberEnd)
            {
                RetakeTurn();
                continue;
            }
            if (kernel.Uses.Locked.Count > 0 && !locks.Cover(graph, kernel.Uses))
            {
                if (!canPark) EndTurn();
                if (!TakeLocks()) return false;
                RetakeTurn();
                continue;
            }
            if (graph.KeptUses.IsEmpty) return true;
            foreach (ref KeptUse use in graph.KeptUses)
            {
                if (use.Node != ItemTable.Absent || use.IsUsedOnHost) turn.RequireFreeToWait();
            }
            if (KeptAccess.WasCurrent(graph, isFirst))
            {
                kept.Add(graph, kernel.Uses);
                if (kept.TryHold()) return true;
            }
            RetakeTurn();
        }
    }

    // Queued launches keep their order.
    void RetakeTurn()
    {
        kept.Clear();
        if (canPark) turn.CopyAgain();
        else turn.Leave();
    }

    // In this order, since a launch may wait to leave for one that waits for a refresh.
    void EndTurn()
    {
        kept.Clear();
        turn.Leave();
    }

    // Most small launches: the runtime has brought back all that there is.
    bool HasNothingToConclude(in HybLaunchResult result) => transfer.IsBare && graph.KeptUses.IsEmpty
        && settings.Stream == 0 && result is { Fault.Kind: HybFaultKind.None, OutputSize: 0, OutputOverflowed: 0 };

    // What the kernel stored comes back before anything is thrown.
    void Conclude(in HybLaunchResult result, Signals? signals)
    {
        // The log is the runtime's only until this thread's next launch.
        byte[] log = result.OutputSize == 0
            ? []
            : new ReadOnlySpan<byte>(result.Output, checked((int)result.OutputSize)).ToArray();
        (Exception? Exception, bool IsNew) thrown = default;
        try
        {
            writeBack.AddSent(graph);
            kept.AddSentTo(writeBack);
            transfer.Finish(writeBack);
            kept.Finish(writeBack);
            if (Faults.ThrownAddress(result.Fault) is var address and not 0)
                thrown = writeBack.ReadThrown(graph, address);
            // Other launches may wait for its memory, so it goes before this one waits for them.
            writeBack.Heap?.Dispose();
            if (writeBack.HasNewTables) kept.RefreshKeys();
        }
        finally
        {
            writeBack.RehashTables();
            EndTurn();
            Print(log, result.OutputOverflowed != 0);
        }
        // What it brought to the host may come from an earlier launch that did not wait.
        if (transfer.HasHostBuffers && (transfer.HasResidents || settings.Stream != 0)) Faults.ThrowIfDeferred();
        if (writeBack.Failure is { } failure) throw failure;
        if (thrown.Exception is { } exception)
            throw thrown.IsNew ? Faults.AddPlace(exception, kernel.Satellite, result.Fault) : exception;
        if (result.Fault.Kind == HybFaultKind.Stopped) throw new OperationCanceledException(settings.Token);
        if (result.Fault.Kind == HybFaultKind.None) return;
        Exception fault = Faults.ToException(kernel.Satellite, result.Fault, log);
        throw signals?.AddToken(fault) ?? fault;
    }

    void Print(byte[] log, bool hasOverflowed)
    {
        if (log.Length > 0) KernelOutput.Replay(log, kernel.Satellite.Types);
        // A line of the console that finds no room is a fault, so this is about traces.
        if (hasOverflowed)
            HybLog.Write(HybLogLevel.Warning, $"{kernel.Name} wrote more than a launch can hold; some output is lost");
    }

    void ClearGraph()
    {
        EndTurn();
        locks.End();
        transfer.Unpin();
        writeBack.Clear();
        (unready, undoneBy) = ([], null);
        if (kernel.WasLarge != IsLarge) kernel.WasLarge = IsLarge;
        holdsMuch |= IsLarge;
        graph.Clear();
    }

    void WriteValue(KernelParameter parameter, ref byte value)
    {
        graph.Origin = parameter.Origin;
        graph.AddValue(parameter.Layout, ref value, parameter.Offset, parameter.Direction);
    }

    void WriteView(KernelParameter parameter, void* start, int length)
    {
        graph.Origin = parameter.Origin;
        graph.AddView(start, length, parameter.Layout, parameter.Offset, parameter.Direction,
            parameter.MayBeWriteProtected, startsEmpty: parameter.IsResult);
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
        if (kernel.This is { } self)
        {
            if (target is null)
                throw new InvalidOperationException(
                    $"{kernel.Name} is an instance method; launch it through Wrap(instance).");
            WriteValue(self, ref Unsafe.As<object, byte>(ref target));
        }
        foreach (KernelFunctionPointer pointer in kernel.FunctionPointers)
            *(long*)(graph.Image.Start + kernel.ArgumentsEnd + pointer.Offset) = pointer.Difference;
        foreach (TypeAnswers table in kernel.TypeTables) table.AddTo(graph, kernel.ArgumentsEnd);
        foreach (KernelStatic field in kernel.Statics)
        {
            // Reading it would run the static constructor.
            if (IsUnready(field.Owner)) continue;
            graph.Origin = field.Origin;
            graph.AddStatic(field.Address, field.Layout, kernel.ArgumentsEnd + field.Offset, field.Direction);
        }
    }
}
