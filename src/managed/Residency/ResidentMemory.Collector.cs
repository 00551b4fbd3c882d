using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

// What the runtime asks of the collector. Both the HybResident and its host side are on the collector's heap, so no
// thread that has this object, or a span, can be left with freed memory.
internal sealed unsafe partial class ResidentMemory
{
    // A program's finaliser may wait for a lock that the thread which lacks memory holds.
    static readonly TimeSpan FinaliserPatience = TimeSpan.FromSeconds(5);

    static readonly nint Collector = OfferCollector();

    static int isExitHandled;

    GCHandle self;
    PinnedBlock? descriptor;

    // Null until it is used, and after Dispose.
    volatile PinnedBlock? host;

    HybResident* Create()
    {
        if (!RuntimePresence.IsPresent) return CreateOnHost();
        self = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);
        var owner = new HybResidentOwner
        {
            Context = GCHandle.ToIntPtr(self),
            Allocate = &Allocate,
            AwaitStores = &AwaitStores,
            Collect = (delegate* unmanaged<void>)Collector,
        };
        HybResident* resident;
        Check(hyb_resident_create_owned(size, &owner, &resident));
        return resident;
    }

    // Without the native runtime the host's side is the only one, and always the newer.
    HybResident* CreateOnHost()
    {
        (descriptor, host, spanIsOut) = (new PinnedBlock(sizeof(HybResident)), new PinnedBlock(size), true);
        var resident = (HybResident*)Unsafe.AsPointer(ref descriptor.Start);
        resident->Host = (byte*)Unsafe.AsPointer(ref host.Start);
        (resident->Size, resident->Status) = (size, ResidentArrayStatus.DeviceNeedsRefresh);
        return resident;
    }

    static nint OfferCollector()
    {
        var address = (nint)(delegate* unmanaged<void>)&Collect;
        if (RuntimePresence.IsPresent) Lifetime.WhenCollected(() => NativeHosting.hyb_forget_collector(address));
        return address;
    }

    static ResidentMemory Of(nint context) => (ResidentMemory)GCHandle.FromIntPtr(context).Target!;

    [UnmanagedCallersOnly]
    static void* Allocate(nint context, long size)
    {
        try
        {
            ResidentMemory memory = Of(context);
            var block = new PinnedBlock(size);
            if (memory.descriptor is null) memory.descriptor = block;
            else memory.host = block;
            return Unsafe.AsPointer(ref block.Start);
        }
        catch (OutOfMemoryException)
        {
            return null;
        }
    }

    [UnmanagedCallersOnly]
    static void AwaitStores(nint context) => HostWriter.AwaitStores((nint)Of(context).native);

    [UnmanagedCallersOnly]
    static void Collect()
    {
        GC.Collect();
        var waiter = new Thread(GC.WaitForPendingFinalizers) { IsBackground = true };
        waiter.Start();
        waiter.Join(FinaliserPatience);
    }

    // .NET runs no finalisers at the end.
    static void CheckSpansAtExit()
    {
        if (Interlocked.Exchange(ref isExitHandled, 1) != 0) return;
        Lifetime.AtEnd(() =>
        {
            while (hyb_resident_check_spans(checksAll: 1) != HybStatus.Ok) ReportWithoutCaller();
        });
    }

    static void ReportWithoutCaller() => HybLog.Write(HybLogLevel.Error, $"error: {LastMessage}");
}
