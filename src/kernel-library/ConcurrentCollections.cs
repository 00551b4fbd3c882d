// The concurrent collections run .NET's code, but for what assumes few threads.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;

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
        long handle = Locks.Hidden(self);
        Locks.Enter(handle);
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
        long handle = Locks.Hidden(self);
        Locks.Enter(handle);
        bool isFound = (self._workStealingQueues is { } queue
            && (take ? queue.TryLocalPop(out item) : queue.TryLocalPeek(out item))) || self.TrySteal(out item, take);
        Locks.Exit(handle);
        return isFound;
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

/// <summary>On a GPU, lets one thread at a time through until it is disposed.</summary>
readonly struct Turnstile : IDisposable
{
    readonly long handle;

    internal Turnstile(object collection, int number = 0)
    {
        if (Primitive.IsGpu()) Locks.Enter(handle = Locks.Hidden(collection, number));
    }

    Turnstile(long entered) => handle = entered;

    /// <summary>For code that calls the user's, which may wait for a thread that is held up here.</summary>
    internal static Turnstile UnlessStuck(object collection, int number) =>
        Locks.Hidden(collection, number) is var handle && EnterUnlessStuck(handle) ? new(handle) : default;

    [Native("enter_unless_stuck")] static extern bool EnterUnlessStuck(long handle);

    public void Dispose()
    {
        if (Primitive.IsGpu() && handle != 0) Locks.Exit(handle);
    }
}

// Of all the threads that retry a CompareExchange at once, only one gets on, and the others slow it down.
[Replaces("System.Collections.Concurrent.ConcurrentQueue`1")]
[Replaces("System.Collections.Concurrent.ConcurrentStack`1")]
static class QueuesAndStacks<T>
{
    public static void Enqueue(ConcurrentQueue<T> self, T item)
    {
        using (new Turnstile(self)) self.Enqueue(item);
    }

    public static bool TryDequeue(ConcurrentQueue<T> self, out T? item)
    {
        using (new Turnstile(self, 1)) return self.TryDequeue(out item);
    }

    public static void Push(ConcurrentStack<T> self, T item)
    {
        using (new Turnstile(self)) self.Push(item);
    }

    public static bool TryPop(ConcurrentStack<T> self, out T? item)
    {
        using (new Turnstile(self)) return self.TryPop(out item);
    }
}

[Replaces("System.Collections.Concurrent.ConcurrentDictionary`2")]
static class ConcurrentDictionaries<TKey, TValue>
{
    const int MostAdding = 64, MostUpdating = 1024;

    public static TValue AddOrUpdate(DotnetDictionary<TKey, TValue> self, TKey key, TValue first,
        Func<TKey, TValue, TValue> update)
    {
        using (AwaitKey(self, key)) return self.AddOrUpdate(key, first, update);
    }

    public static TValue AddOrUpdate(DotnetDictionary<TKey, TValue> self, TKey key, Func<TKey, TValue> add,
        Func<TKey, TValue, TValue> update)
    {
        using (AwaitKey(self, key)) return self.AddOrUpdate(key, add, update);
    }

    public static TValue AddOrUpdate<TArgument>(DotnetDictionary<TKey, TValue> self, TKey key,
        Func<TKey, TArgument, TValue> add, Func<TKey, TValue, TArgument, TValue> update, TArgument argument)
    {
        using (AwaitKey(self, key)) return self.AddOrUpdate(key, add, update, argument);
    }

    // Each thread that updates a key makes all others at that key start again.
    static Turnstile AwaitKey(DotnetDictionary<TKey, TValue> self, TKey key) => Primitive.IsGpu() && key is not null
        ? Turnstile.UnlessStuck(self, MostAdding + (self.GetHashCode(self._tables!._comparer, key) & MostUpdating - 1))
        : default;

    // The thread that grows the table waits behind all who add to it. Were they thousands, its chains would be too.
    public static bool TryAddInternal(DotnetDictionary<TKey, TValue> self, DotnetTables<TKey, TValue> tables, TKey key,
        int? hash, TValue value, bool updates, bool locks, out TValue result)
    {
        using (new Turnstile(self, Environment.CurrentManagedThreadId & MostAdding - 1))
            return self.TryAddInternal(tables, key, hash, value, updates, locks, out result);
    }
}

[Mirrors("System.Collections.Concurrent.ConcurrentDictionary`2", "System.Collections.Concurrent")]
sealed class DotnetDictionary<TKey, TValue>
{
    internal DotnetTables<TKey, TValue>? _tables;

    internal extern int GetHashCode(IEqualityComparer<TKey>? comparer, TKey key);
    internal extern TValue AddOrUpdate(TKey key, TValue first, Func<TKey, TValue, TValue> update);
    internal extern TValue AddOrUpdate(TKey key, Func<TKey, TValue> add, Func<TKey, TValue, TValue> update);

    internal extern TValue AddOrUpdate<TArgument>(TKey key, Func<TKey, TArgument, TValue> add,
        Func<TKey, TValue, TArgument, TValue> update, TArgument argument);

    internal extern bool TryAddInternal(DotnetTables<TKey, TValue> tables, TKey key, int? hash, TValue value,
        bool updates, bool locks, out TValue result);
}

[Mirrors("System.Collections.Concurrent.ConcurrentDictionary`2+Tables", "System.Collections.Concurrent")]
sealed class DotnetTables<TKey, TValue>
{
    internal IEqualityComparer<TKey>? _comparer;
}
