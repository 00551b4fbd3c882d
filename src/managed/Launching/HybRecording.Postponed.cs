using System.Collections.Generic;

namespace Hybridizer.Runtime.CUDAImports;

// A native recording has the values of statics in it. So from the first launch that may come to a pending static
// constructor, launches are kept as calls and replayed one by one, until all those constructors have run. So they are
// for good from one that may leave new objects, which must be read before the next launch, or that runs in .NET.
public sealed partial class HybRecording
{
    /// <summary>A launch, or else a call of a library.</summary>
    readonly record struct Postponed(LaunchCall? Launch, HybLibraryCall Library = default);

    readonly List<Postponed> postponed = [];

    internal bool HasPostponed => postponed.Count > 0;

    internal void Postpone(LaunchCall call)
    {
        if (call.Kernel.InDotNet is null)
        {
            CheckedClass[] unready = call.Kernel.RunStaticConstructors();
            // What cannot be recorded is refused now.
            using (var rehearsal = new HybRecording(runner)) rehearsal.Capture(() => Launch.Attempt(call, unready));
            kernels.Add(call.Kernel);
        }
        call.CopyArguments();
        postponed.Add(new Postponed(call));
    }

    void RecordPostponedIfReady()
    {
        if (postponed.Exists(each => each.Launch?.Kernel is { } kernel
            && (kernel.Allocates || kernel.RunStaticConstructors().Length > 0)))
            return;
        for (; HasPostponed; postponed.RemoveAt(0))
        {
            if (postponed[0].Launch is { } call) Capture(() => Launch.Attempt(call, []));
            else Append(postponed[0].Library);
        }
    }

    void ReplayPostponed()
    {
        foreach (var (call, library) in postponed)
        {
            if (call is null)
            {
                Run(library);
                continue;
            }
            call.GivenSettings = call.GivenSettings with { Stream = runner.Settings.Stream };
            Launch.RunCall(call);
        }
    }
}
