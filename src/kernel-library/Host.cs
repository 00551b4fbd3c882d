// What .NET's code asks of its surroundings, where a kernel has an answer.
using System;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Environment")]
static class Surroundings
{
    public static string get_NewLine() => KernelEnvironment.IsWindows ? "\r\n" : "\n";

    /// <summary>Iterators compare this with the id of their maker, to reuse themselves on the same thread.</summary>
    public static int get_CurrentManagedThreadId() => ThreadToken();

    [Native("thread_token")] static extern int ThreadToken();
}

[Replaces("System.TimeZoneInfo+CachedData")]
static class LocalZone
{
    public static TimeZoneInfo get_Local(object cache) => KernelEnvironment.LocalZone!;

    public static DateTimeKind GetCorrespondingKind(object cache, TimeZoneInfo? zone) =>
        zone == TimeZoneInfo.Utc ? DateTimeKind.Utc
        : zone == KernelEnvironment.LocalZone ? DateTimeKind.Local
        : DateTimeKind.Unspecified;
}

[Replaces("System.Runtime.InteropServices.Marshal")]
static class MarshalledSizes
{
    public static int SizeOf<T>() => KernelEnvironment.Marshalled<T>.Size is > 0 and int size
        ? size
        : throw new ArgumentException("The type cannot be marshaled as an unmanaged structure.");
}

// A kernel's heap takes no advice.
[Replaces("System.GC")]
static class CollectorHints
{
    public static void AddMemoryPressure(long bytes) => ArgumentOutOfRangeException.ThrowIfNegativeOrZero(bytes);
    public static void RemoveMemoryPressure(long bytes) => AddMemoryPressure(bytes);
    public static void Collect() { }
}

[Replaces("System.Diagnostics.Debugger")]
static class Debuggers
{
    /// <summary>No managed debugger sees a kernel.</summary>
    public static bool get_IsAttached() => false;
}

[Replaces("System.Diagnostics.Debug"), Replaces("System.Diagnostics.Trace")]
static class Assertions
{
    public static void Assert(bool condition) => Assert(condition, "An assertion failed.");

    public static void Assert(bool condition, string? message)
    {
        if (!condition) throw new InvalidOperationException(message);
    }
}
