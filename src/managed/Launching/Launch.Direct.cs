using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

// What launchers call. A launch starts as a direct one, and turns to its graph at the first argument that needs it.
// These methods are optimised from their first call, and kept out of launchers, which would be slow to compile.
internal sealed unsafe partial class Launch
{
    const MethodImplOptions Hot = MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining;

    readonly DirectLaunch direct = new();
    bool isDirect;

    [MethodImpl(Hot)]
    internal void PassValue(int index, ref byte value)
    {
        KernelParameter parameter = kernel.Parameters[index];
        if (postponed is not null) postponed.Pass(index, Argument.OfValue(ref value));
        else if (parameter.Captures is { } captures) PassCaptures(captures, Unsafe.As<byte, Delegate>(ref value));
        else Pass(parameter, ref value);
    }

    [MethodImpl(Hot)]
    void PassCaptures(Capture[] captures, Delegate body)
    {
        object? closure = BoundKernel.Unwrap(body).Target;
        foreach (Capture capture in captures) Pass(capture.Parameter, ref capture.Locate(ref closure));
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void Pass(KernelParameter parameter, ref byte value)
    {
        if (parameter.Layout.IsBlittable)
        {
            Unsafe.CopyBlockUnaligned(ref graph.Image.Start[parameter.Offset], ref value,
                (uint)parameter.Layout.DeviceSize);
        }
        else if (!isDirect || !direct.TryTakeValue(kernel, parameter, ref value, graph.Image.Start))
        {
            TurnToGraph();
            WriteValue(parameter, ref value);
        }
    }

    /// <summary>The memory of a span, a ref or the result, which the caller keeps pinned.</summary>
    [MethodImpl(Hot)]
    internal void PassView(int index, void* start, int length)
    {
        if (kernel.Method.HasResult && index == kernel.Parameters.Length - 1)
        {
            if (!isDirect && HybRecording.InProgress is not null) throw RecordedResultRefusal();
            if (kernel.HasPlainResult && postponed is null)
            {
                *(void**)(graph.Image.Start + kernel.Parameters[index].Offset) = start;
                return;
            }
        }
        TurnToGraph();
        if (postponed is not null) postponed.Pass(index, Argument.OfView(start, length));
        else WriteView(kernel.Parameters[index], start, length);
    }

    NotSupportedException RecordedResultRefusal() =>
        new($"{kernel.Name} cannot be recorded, since nothing would take the result; store it in a resident array.");

    /// <summary>An array or a resident array, for a parameter that is an array or a span.</summary>
    [MethodImpl(Hot)]
    internal void PassSequence(int index, object? sequence)
    {
        postponed?.Pass(index, Argument.OfSequence(sequence));
        if (sequence is null || postponed is not null) return;
        KernelParameter parameter = kernel.Parameters[index];
        if (isDirect && sequence is IResidentOwner { Memory: { Count: <= int.MaxValue } memory }
            && parameter.Element.IsBlittable && direct.TryTakeSequence(parameter, sequence, memory))
        {
            SetLength(parameter, (int)memory.Count);
            return;
        }
        TurnToGraph();
        WriteSequence(parameter, sequence);
    }

    [MethodImpl(Hot)]
    internal void Run()
    {
        if (canPark && !TakePlace()) return;
        if (Telemetry.IsOn && HybRecording.InProgress is null) RunMeasured();
        else RunUnmeasured();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    void RunMeasured() => Instruments.Measure(kernel.Name, kernel.Satellite?.Flavor ?? Flavors.DotNet, RunUnmeasured);

    [MethodImpl(Hot)]
    void RunUnmeasured()
    {
        if (!isDirect || (kernel.This is { } self && !TryPassThis(self)))
        {
            TurnToGraph();
            if (postponed is not null) RunPostponed(postponed);
            else RunWithGraph();
        }
        else
        {
            RunDirectly();
        }
        // The result may come from an earlier launch that did not wait.
        if (kernel.HasPlainResult && kernel.Satellite.IsGpu) Faults.ThrowIfDeferred();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void RunDirectly()
    {
        Request(out HybLaunch launch);
        launch.Arguments = graph.Image.Start;
        direct.Describe(ref launch);
        HybLaunchResult result;
        HybStatus status = Send(&launch, &result);
        if (status == HybStatus.Faulted) throw Faults.ToException(kernel.Satellite, result.Fault, []);
        if (status != HybStatus.Ok) NativeRuntime.Check(status, kernel.Name);
    }

    // .NET prepares a native call with SSE code, just after it has cleared the caller's structs with AVX. Intel's
    // processors stall on that change, so the call has a method without structs.
    [MethodImpl(Hot)]
    static HybStatus Send(HybLaunch* launch, HybLaunchResult* result) => NativeRuntime.hyb_launch(launch, result);

    [MethodImpl(Hot)]
    internal void End()
    {
        runner.LastKernelDuration.Stop();
        device.Dispose();
        direct.Clear();
        bool isParked = canPark && IsParked;
        if (!isDirect && kernel.InDotNet is null && !isParked) ClearGraph();
        (runner, settings, target, postponed, isInUse, canPark) = (null!, null!, null, null, false, false);
        if (isParked) return;
        if (holdsMuch) BecomeSpare();
        else if (kernel.IsCollectible) Volatile.Write(ref kernel.IdleLaunch, this);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    bool TryPassThis(KernelParameter self)
    {
        if (target is null || kernel.FindBareThis(target) is not { } header) return false;
        direct.Point(self.Offset, header.Native, Direction.None);
        return true;
    }

    void TurnToGraph()
    {
        if (!isDirect) return;
        isDirect = false;
        BeginGraph();
        foreach (DirectLaunch.Argument argument in direct.Arguments)
        {
            var (parameter, value) = (argument.Parameter, argument.Value!);
            graph.Origin = parameter.Origin;
            if (argument.IsSequence) WriteSequence(parameter, value);
            else graph.AddReference(value, argument.Place, parameter.Direction, element: null);
        }
    }
}
