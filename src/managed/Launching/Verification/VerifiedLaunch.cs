using System;
using System.Diagnostics;
using System.Runtime.ExceptionServices;
using static Hybridizer.Runtime.CUDAImports.Verifier;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Takes the place of a <see cref="Launch"/> under HYBRIDIZER_VERIFY. It runs the launch, puts the memory back as it
/// was, runs the reference, compares, and leaves the launch's results. Statics cannot be copied for .NET to work on,
/// and this way aliasing needs no care.
/// </summary>
internal sealed unsafe class VerifiedLaunch(Launch launch)
{
    readonly LaunchCall call = launch.Describe();

    long number;

    internal void PassValue(int index, ref byte value) => call.Pass(index, Argument.OfValue(ref value));

    internal void PassView(int index, void* start, int length) => call.Pass(index, Argument.OfView(start, length));

    internal void PassSequence(int index, object? sequence) => call.Pass(index, Argument.OfSequence(sequence));

    internal void PassAddress(int index, nint address) => call.Pass(index, Argument.OfAddress(address));

    internal void Run()
    {
        lock (Gate)
        {
            _ = Verifier.Tolerance; // a bad setting is refused before anything runs
            number = Number(call.Kernel);
            Verdict verdict = Verdict.Unverified;
            try
            {
                bool isRecorded = HybRecording.InProgress is not null;
                string reason = isRecorded
                    ? "it is recorded, and replays are not checked"
                    : call.Kernel.InDotNet is not null ? "it runs in .NET"
                    : "it may come to a static constructor, which can run only once";
                Reference? reference = isRecorded || launch.IsPostponed ? null : Reference.Choose(call, out reason);
                Footprint? footprint = reference is null ? null : new Footprint(call);
                if (footprint is { Obstacle: null })
                {
                    RunBoth(reference!, footprint, ref verdict);
                    return;
                }
                Say(call.Kernel, "unverified",
                    () => $"{call.Kernel.Name} is not verified: {footprint?.Obstacle ?? reason}");
                RunLaunch();
            }
            finally
            {
                Count(verdict);
            }
        }
    }

    internal void End() => launch.End();

    // The launch did not get as far as a result, or .NET would end the process over it.
    static bool IsRefusal(Exception error) => error is NotSupportedException or ApplicationException
        or OperationCanceledException or OutOfMemoryException or InsufficientExecutionStackException
        || error.GetType() == typeof(ArgumentException);

    // Arguments are read only now: until the gate was taken, another thread's reference may have been at work on them.
    void RunLaunch()
    {
        call.Runner.LastKernelDuration.Restart();
        for (int index = 0; index < call.Arguments.Length; index++) call.Arguments[index].PassTo(launch, index);
        launch.Run();
        call.Runner.LastKernelDuration.Stop();
    }

    void RunBoth(Reference reference, Footprint footprint, ref Verdict verdict)
    {
        using var before = new Snapshot(footprint);
        Exception? fault = null;
        try
        {
            RunLaunch();
            // A launch on a stream may not have waited.
            footprint.Residents.ForEach(Snapshot.Download);
        }
        catch (Exception error) when (!IsRefusal(error))
        {
            fault = error;
        }
        launch.ReleaseLocks();
        using var launched = new Snapshot(footprint);
        try
        {
            before.Restore();
            Exception? expected = reference.RunQuietly();
            footprint.Residents.ForEach(Snapshot.Download);
            var comparison = new Comparison(call, footprint, launched, reference.Name);
            bool hasThrown = fault is not null || expected is not null;
            bool agrees = hasThrown ? fault?.GetType() == expected?.GetType() : comparison.Run();
            verdict = agrees ? Verdict.Agrees : Verdict.Differs;
            if (!agrees)
                Report(reference, () => hasThrown ? Contrast(fault, expected, reference) : comparison.Report());
        }
        finally
        {
            launched.Restore();
        }
        if (fault is not null) ExceptionDispatchInfo.Throw(fault);
    }

    void Report(Reference reference, Func<string> details) => Say(call.Kernel, "differs", () =>
        $"error: launch {number} of {call.Kernel.Name} on {call.Kernel.Satellite.Flavor} differs from " +
        $"{reference.Name}{details()}");

    string Contrast(Exception? fault, Exception? expected, Reference reference) =>
        $"\n  {call.Kernel.Satellite.Flavor} {Outcome(fault)}\n  {reference.Name} {Outcome(expected)}" +
        $"\n  {call.Where()}: the kernel starts here";

    // The message of a launch's fault has its position. That of .NET's is in its stack.
    string Outcome(Exception? error)
    {
        if (error is null) return "returned";
        StackFrame? frame = Array.Find(new StackTrace(error, fNeedFileInfo: true).GetFrames(),
            each => each.GetFileName() is not null && each.GetMethod()?.Module != typeof(Launch).Module);
        return $"threw {error.GetType()}: {error.Message}" + (frame is null
            ? ""
            : $" At {frame.GetFileName()}({frame.GetFileLineNumber()},{frame.GetFileColumnNumber()}).");
    }
}
