using System.Collections.Generic;

namespace Hybridizer.Runtime.CUDAImports;

// A native recording has the values of statics in it. So from the first launch that may come to a pending static
// constructor, launches are kept as calls and replayed one by one, until all those constructors have run. So they are
// for good from one that may leave new objects, which must be read before the next launch, or that runs in .NET.
public sealed partial class HybRecording
{
    readonly List<LaunchCall> postponed = [];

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
        postponed.Add(call);
    }

    void RecordPostponedIfReady()
    {
        if (postponed.Exists(call => call.Kernel.Allocates || call.Kernel.RunStaticConstructors().Length > 0)) return;
        for (; HasPostponed; postponed.RemoveAt(0)) Capture(() => Launch.Attempt(postponed[0], []));
    }

    void ReplayPostponed()
    {
        foreach (LaunchCall call in postponed)
        {
            call.GivenSettings = call.GivenSettings with { Stream = runner.Settings.Stream };
            Launch.RunCall(call);
        }
    }
}
