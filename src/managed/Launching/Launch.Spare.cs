using System;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

// Fresh memory costs a page fault for each 4 KiB, which takes longer than filling it. So the memory of one large
// launch is held for a short while, for the next launch of a kernel whose last one was large.
internal sealed partial class Launch
{
    // Past these, a thread does not hold on to the memory of a launch.
    const int ReusedItems = 1 << 12, ReusedBytes = 1 << 22;

    static class Spare
    {
        static readonly TimeSpan Lifetime = TimeSpan.FromSeconds(3);
        static readonly Timer Expiry = NewTimer();
        static Launch? held;

        internal static Launch? Take() => Interlocked.Exchange(ref held, null);

        internal static void Put(Launch launch)
        {
            Interlocked.Exchange(ref held, launch)?.Free();
            Expiry.Change(Lifetime, Timeout.InfiniteTimeSpan);
        }

        // It must not keep the first caller's AsyncLocal values alive.
        static Timer NewTimer()
        {
            using AsyncFlowControl flow = ExecutionContext.SuppressFlow();
            return new Timer(_ => Take()?.Free());
        }
    }

    bool holdsMuch;

    internal bool IsLarge => graph.Items.Reserved > ReusedItems || graph.Image.Size > ReusedBytes;

    void BecomeSpare()
    {
        if (reused == this) reused = null;
        if (kernel.IsCollectible) Free();
        else Spare.Put(this);
    }

    void Free()
    {
        graph.Dispose();
        transfer.Dispose();
    }
}
