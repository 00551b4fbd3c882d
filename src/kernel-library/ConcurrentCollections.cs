// The concurrent collections run .NET's code, but for what assumes few threads.
#pragma warning disable CS0626, CS0649 // the members of a mirror are .NET's

namespace Hybridizer.KernelLibrary;

/// <summary>
/// .NET gives each thread a queue, and searches them all for each new one. Here threads take turns at the first queue.
/// </summary>
[Replaces("System.Collections.Concurrent.ConcurrentBag`1")]
static class Bags<T>
{
    public static void Add(DotnetBag<T> self, T item)
    {
        long handle = Enter(self);
        FirstQueue(self).LocalPush(item, ref self._emptyToNonEmptyListTransitionCount);
        Locks.Exit(handle);
    }

    public static bool TryTake(DotnetBag<T> self, out T item) => TryGet(self, out item, take: true);

    public static bool TryPeek(DotnetBag<T> self, out T item) => TryGet(self, out item, take: false);

    // Of the other callers only the constructor needs one.
    public static DotnetBagQueue<T>? GetCurrentThreadWorkStealingQueue(DotnetBag<T> self, bool isNeeded) =>
        isNeeded ? FirstQueue(self) : null;

    static bool TryGet(DotnetBag<T> self, out T item, bool take)
    {
        long handle = Enter(self);
        bool isFound = (self._workStealingQueues is { } queue
            && (take ? queue.TryLocalPop(out item) : queue.TryLocalPeek(out item))) || self.TrySteal(out item, take);
        Locks.Exit(handle);
        return isFound;
    }

    static long Enter(DotnetBag<T> self)
    {
        long handle = Locks.Of(ref self._emptyToNonEmptyListTransitionCount);
        Locks.Enter(handle);
        return handle;
    }

    static DotnetBagQueue<T> FirstQueue(DotnetBag<T> self)
    {
        if (self._workStealingQueues is { } first) return first;
        lock (self._locals!) Primitive.StoreVolatile(ref self._workStealingQueues, new DotnetBagQueue<T>(null));
        return self._workStealingQueues!;
    }
}

[Mirrors("System.Collections.Concurrent.ConcurrentBag`1", "System.Collections.Concurrent")]
sealed class DotnetBag<T>
{
    internal System.Threading.ThreadLocal<DotnetBagQueue<T>>? _locals;
    internal DotnetBagQueue<T>? _workStealingQueues;
    internal long _emptyToNonEmptyListTransitionCount;

    internal extern bool TrySteal(out T item, bool take);
}

[Mirrors("System.Collections.Concurrent.ConcurrentBag`1+WorkStealingQueue", "System.Collections.Concurrent")]
sealed class DotnetBagQueue<T>
{
    internal DotnetBagQueue(DotnetBagQueue<T>? next) { }

    internal extern void LocalPush(T item, ref long transitions);
    internal extern bool TryLocalPop(out T item);
    internal extern bool TryLocalPeek(out T item);
}

/// <summary>
/// Of all the threads that retry a CompareExchange at once, one gets on. So on a GPU they take turns at each end.
/// </summary>
[Replaces("System.Collections.Concurrent.ConcurrentQueue`1")]
static class ConcurrentQueues<T>
{
    public static void Enqueue(DotnetQueue<T> self, T item)
    {
        long handle = Primitive.IsGpu() ? Locks.Of(ref self._tail) : 0;
        if (Primitive.IsGpu()) Locks.Enter(handle);
        self.EnqueueSlow(item);
        if (Primitive.IsGpu()) Locks.Exit(handle);
    }

    public static bool TryDequeue(DotnetQueue<T> self, out T item)
    {
        long handle = Primitive.IsGpu() ? Locks.Of(ref self._head) : 0;
        if (Primitive.IsGpu()) Locks.Enter(handle);
        bool isFound = self.TryDequeueSlow(out item);
        if (Primitive.IsGpu()) Locks.Exit(handle);
        return isFound;
    }
}

[Mirrors("System.Collections.Concurrent.ConcurrentQueue`1")]
sealed class DotnetQueue<T>
{
    internal DotnetSegment<T>? _head, _tail;

    internal extern void EnqueueSlow(T item);
    internal extern bool TryDequeueSlow(out T item);
}

[Mirrors("System.Collections.Concurrent.ConcurrentQueueSegment`1")]
sealed class DotnetSegment<T>;
