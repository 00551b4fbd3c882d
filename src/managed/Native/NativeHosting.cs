// Mirrors of hosting.h, which explains every field and function.
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

#pragma warning disable CS0649 // The runtime fills them in.
internal struct HybUsage
{
    internal long Uploaded, Downloaded;
    internal double KernelSeconds;
}

internal struct HybMemoryUsage
{
    internal long Used, Idle, Total;
    internal int Device, Unused;
}
#pragma warning restore CS0649

internal static unsafe class NativeHosting
{
    const string Library = NativeRuntime.Library;

    [DllImport(Library)]
    internal static extern HybStatus hyb_satellite_open([MarshalAs(UnmanagedType.LPUTF8Str)] string path,
        [MarshalAs(UnmanagedType.LPUTF8Str)] string flavor, nint* satellite);

    [DllImport(Library)]
    internal static extern void hyb_satellite_close(nint satellite);

    [DllImport(Library)]
    internal static extern void hyb_set_log_handler(nint handler);

    [DllImport(Library)]
    internal static extern void hyb_forget_log_handler(nint handler);

    [DllImport(Library)]
    internal static extern void hyb_forget_collector(nint collect);

    [DllImport(Library)]
    internal static extern void hyb_usage_begin(HybUsage* usage);

    [DllImport(Library)]
    internal static extern void hyb_usage_end(HybUsage* usage);

    [DllImport(Library)]
    internal static extern void hyb_copied_bytes(out long toDevice, out long toHost);

    [DllImport(Library)]
    internal static extern int hyb_next_memory_usage(int ordinal, out HybMemoryUsage usage);
}
