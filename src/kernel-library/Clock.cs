using System;
using System.Diagnostics;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A GPU's clock is not set by the host's. So a kernel adds what has passed since its own first reading to the host's
/// time at the launch: that never goes back, and lies between the host's readings before and after.
/// </summary>
[Replaces("System.Diagnostics.Stopwatch"), Replaces("System.DateTime"), Replaces("System.Environment")]
static class Clock
{
    [Native("launch_nanoseconds")] internal static extern long Nanoseconds();

    public static long GetTimestamp() =>
        KernelEnvironment.Start.Timestamp + (long)(Nanoseconds() * (Stopwatch.Frequency / 1e9));

    public static DateTime get_UtcNow() =>
        new(KernelEnvironment.Start.UtcTicks + Nanoseconds() / TimeSpan.NanosecondsPerTick, DateTimeKind.Utc);

    public static DateTime get_Now() => get_UtcNow().ToLocalTime();
    public static long get_TickCount64() => KernelEnvironment.Start.TickCount + Nanoseconds() / 1_000_000;
    public static int get_TickCount() => (int)get_TickCount64();
}
