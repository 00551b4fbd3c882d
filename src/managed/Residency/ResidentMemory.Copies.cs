using System;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

// Fills and copies on a GPU. Each gives false, and does nothing, where the host's side is the one to use.
internal sealed unsafe partial class ResidentMemory
{
    // Once HostPointer is out, RefreshDevice always uploads, which would undo a write on the GPU.
    bool TakesWritesOnGpu => !hostIsExposed && IsOnDevice;

    bool IsOnDevice => Native->Device is not null && native->Status != ResidentArrayStatus.DeviceNeedsRefresh;

    internal bool TryFillOnGpu(HybPlace place, HybExtent extent, void* element, int elementSize)
    {
        if (!TakesWritesOnGpu) return false;
        int isDone;
        CheckWait(hyb_resident_fill(&place, &extent, element, elementSize, &isDone));
        return isDone != 0;
    }

    /// <summary>Null stands for the caller's own memory.</summary>
    internal static bool TryCopyOnGpu(ResidentMemory? target, HybPlace to, ResidentMemory? source, HybPlace from,
        HybExtent extent)
    {
        bool isWorthTrying = target is null
            ? source!.IsReadOnGpu(extent)
            : source is null ? target.TakesWritesOnGpu : source.IsOnDevice && !target.hostIsExposed;
        if (!isWorthTrying) return false;
        int isDone;
        HybStatus status = hyb_resident_copy(&to, &from, &extent, &isDone);
        GC.KeepAlive(source);
        (target ?? source!).CheckWait(status);
        return isDone != 0;
    }

    // The download of a whole array also looks for what has been written through old spans.
    bool IsReadOnGpu(HybExtent extent) => Status == ResidentArrayStatus.HostNeedsRefresh
        && !(spanIsOut && extent.RowSize * extent.Rows * extent.Planes == size);
}
