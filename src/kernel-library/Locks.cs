using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// The methods of Monitor and Lock. The transcoder gives each the handle of a lock in place of the object: see its
/// import/thread_expansions.c, and hybridizer/locks.h.
/// </summary>
static class Locks
{
    [Native("enter_lock")] public static extern void Enter(long handle);
    [Native("try_lock")] public static extern bool TryEnter(long handle);
    [Native("holds_lock")] public static extern bool IsEntered(long handle);
    [Native("holds_lock")] public static extern bool get_IsHeldByCurrentThread(long handle);
    [Native("exit_lock")] static extern bool TryExit(long handle);
    [Native("find_lock")] static extern long Find(object owner, bool isBox, int number);
    [Native("find_lock")] internal static extern long Find(ref int word, bool isBox, int number);

    public static void Enter(long handle, ref bool taken)
    {
        RequireFalse(taken);
        Enter(handle);
        taken = true;
    }

    public static LockScope EnterScope(long handle)
    {
        Enter(handle);
        return new LockScope(handle);
    }

    public static void Exit(long handle) => ExitObject(handle, isNull: false);

    internal static void ExitObject(long handle, bool isNull)
    {
        if (!TryExit(handle)) RefuseExit(isNull);
    }

    public static void TryEnter(long handle, ref bool taken) => TryEnter(handle, 0, ref taken);

    public static void TryEnter(long handle, TimeSpan timeout, ref bool taken) =>
        TryEnter(handle, Milliseconds(timeout), ref taken);

    public static void TryEnter(long handle, int milliseconds, ref bool taken)
    {
        RequireFalse(taken);
        taken = TryEnter(handle, milliseconds);
    }

    public static bool TryEnter(long handle, TimeSpan timeout) => TryEnter(handle, Milliseconds(timeout));

    public static bool TryEnter(long handle, int milliseconds)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(milliseconds, Timeout.Infinite);
        if (milliseconds == Timeout.Infinite)
        {
            Enter(handle);
            return true;
        }
        long deadline = Threads.Nanoseconds() + milliseconds * 1_000_000L;
        for (int round = 0; !TryEnter(handle); round++)
        {
            if (Threads.Nanoseconds() >= deadline) return false;
            Threads.Pause(round);
        }
        return true;
    }

    /// <summary>The handle of a lock that belongs to the object, but which programs cannot take.</summary>
    internal static long Hidden(object owner, int number = 0) => Find(owner, false, 1 + number);

    internal static void RequireObject(bool isNull, string name)
    {
        if (isNull) throw new ArgumentNullException(name);
    }

    internal static int Milliseconds(TimeSpan timeout) => (long)timeout.TotalMilliseconds is var whole and
        >= Timeout.Infinite and <= int.MaxValue ? (int)whole : throw new ArgumentOutOfRangeException(nameof(timeout));

    static void RefuseExit(bool isNull)
    {
        RequireObject(isNull, "obj");
        throw new SynchronizationLockException("The thread does not hold this lock.");
    }

    static void RequireFalse(bool taken)
    {
        if (taken) throw new ArgumentException("The argument must be initialized to false.");
    }
}

[ReplacesType("System.Threading.Lock+Scope")]
ref struct LockScope(long handle)
{
    long held = handle;

    public void Dispose()
    {
        if (held != 0) Locks.Exit(held);
        held = 0;
    }
}

/// <summary>Threads wait at a lock of ours. The struct's own word then says what .NET would have it say.</summary>
[Replaces("System.Threading.SpinLock")]
static class SpinLocks
{
    // Unless it tracks its owner, the word is negative.
    const int Held = 1;

    public static void Enter(ref SpinLock self, ref bool taken) => TryEnter(ref self, Timeout.Infinite, ref taken);

    public static void TryEnter(ref SpinLock self, ref bool taken) => TryEnter(ref self, 0, ref taken);

    public static void TryEnter(ref SpinLock self, TimeSpan timeout, ref bool taken) =>
        TryEnter(ref self, Locks.Milliseconds(timeout), ref taken);

    public static void TryEnter(ref SpinLock self, int milliseconds, ref bool taken)
    {
        ref int word = ref Word(ref self);
        long handle = Handle(ref self);
        if (Locks.IsEntered(handle))
        {
            if (word >= 0) throw new LockRecursionException("The calling thread already holds the lock.");
            if (milliseconds != Timeout.Infinite) return;
        }
        Locks.TryEnter(handle, milliseconds, ref taken);
        if (!taken) return;
        if (self.IsHeld)
            throw new NotSupportedException("This SpinLock is held, and nothing in the launch can exit it.");
        word |= Held;
    }

    public static void Exit(ref SpinLock self, bool useMemoryBarrier) => Exit(ref self);

    public static void Exit(ref SpinLock self)
    {
        long handle = Handle(ref self);
        if (Locks.IsEntered(handle)) Word(ref self) &= ~Held;
        Locks.Exit(handle);
    }

    public static bool get_IsHeldByCurrentThread(ref SpinLock self) => self.IsThreadOwnerTrackingEnabled
        ? Locks.IsEntered(Handle(ref self))
        : throw new InvalidOperationException("Thread tracking is disabled.");

    static long Handle(ref SpinLock self) => Locks.Find(ref Word(ref self), false, 1);

    static ref int Word(ref SpinLock self) => ref Unsafe.As<SpinLock, int>(ref self);
}
