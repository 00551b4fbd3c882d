using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// The first thread of a launch stands for the one that called it, and runs the code between loops. Each of the others
/// is a new thread, which ends with the launch.
/// </summary>
[Replaces("System.Threading.Thread")]
static class Threads
{
    // As hyb::machinery::patient_rounds.
    const int LongWait = 1024;

    [Native("pause")] internal static extern void Pause(int round);
    [Native("read_clock")] internal static extern long Nanoseconds();
    [Native("serial_number")] internal static extern long SerialNumber();
    [Native("own_copy")] internal static extern ref T OwnCopy<T>(ref T original, int version);

    internal static bool IsCaller => Environment.CurrentManagedThreadId == int.MinValue;

    /// <summary>The address of a [ThreadStatic] field, from that of the caller's.</summary>
    internal static ref T StaticOf<T>(ref T field)
    {
        ref T own = ref OwnCopy(ref field, 0);
        return ref IsCaller ? ref field : ref own;
    }

    internal static T Unmade<T>() => throw new MissingMemberException(
        "The lazily-initialized type does not have a public, parameterless constructor.");

    public static void MemoryBarrier() => Atomics.MemoryBarrier();

    public static Thread get_CurrentThread() => Primitive.Singleton<Thread>();

    public static int get_ManagedThreadId(Thread self) => self == get_CurrentThread()
        ? Environment.CurrentManagedThreadId
        : throw new NotSupportedException("A kernel knows only the id of its own thread.");

    public static void SpinWait(int iterations) => Pause(0);

    public static bool Yield()
    {
        Pause(LongWait);
        return true;
    }

    public static void Sleep(int milliseconds)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(milliseconds, Timeout.Infinite);
        long deadline = milliseconds < 0 ? long.MaxValue : Clock.Nanoseconds() + milliseconds * 1_000_000L;
        do Pause(LongWait);
        while (Clock.Nanoseconds() < deadline);
    }
}

[Replaces("System.Threading.SpinWait")]
static class SpinWaits
{
    public static void SpinOnceCore(ref SpinWait self, int threshold)
    {
        ref int count = ref Unsafe.As<SpinWait, int>(ref self);
        Threads.Pause(count);
        if (count < int.MaxValue) count++;
    }
}

/// <summary>Seeds Random.Shared, and a Random that is given no seed. It is not the source of secure numbers.</summary>
[Replaces("Interop")]
static class Seeds
{
    public static unsafe void GetRandomBytes(byte* buffer, int length)
    {
        ulong bits = Mix((ulong)Threads.Nanoseconds()) + Mix((ulong)Threads.SerialNumber());
        for (int at = 0; at < length; at++)
        {
            if (at % sizeof(ulong) == 0) bits = Mix(bits);
            buffer[at] = (byte)(bits >> 8 * at);
        }
    }

    // A step of SplitMix64.
    static ulong Mix(ulong bits)
    {
        bits += 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    }
}
