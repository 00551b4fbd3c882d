using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A launch that waits for its turn without a thread.</summary>
internal interface IWaiter
{
    void Wake();
}

/// <summary>What else makes launches take turns than their copies.</summary>
/// <param name="IsOrdered">Such launches run in the order in which they came, wherever it could be told.</param>
/// <param name="WaitsHere">It waits here for what the runtime would make it wait for, where nothing can interrupt.</param>
/// <param name="Heap">1 + the GPU whose heap it needs, or 0.</param>
/// <param name="Stream">The user's, or 0.</param>
/// <param name="ReachesUnlisted">It follows pointers.</param>
internal readonly record struct TurnTraits(bool IsOrdered, bool WaitsHere, int Heap, nint Stream, bool ReachesUnlisted);

/// <summary>
/// Makes launches whose copies conflict take turns, in the order in which they came. A launch learns what it reaches
/// only by copying it, so it copies first. If it then finds a conflict with one that has run meanwhile, it waits for
/// that one and copies again. For that, a launch that has written stays listed until all that were copying have looked.
/// One that is parked holds up only the ordered ones, since no thread of the host may be there to take it further.
/// </summary>
internal sealed class Turn(Graph graph)
{
    enum State { Out, Copying, CopyingAgain, Waiting, Parked, Running, Done }

    /// <summary>
    /// Guards the list. Every launch takes it twice or more, and a monitor costs several times as much.
    /// </summary>
    readonly ref struct Hold
    {
        static int isTaken;

        internal static Hold Take()
        {
            for (SpinWait wait = default; Interlocked.Exchange(ref isTaken, 1) != 0;) wait.SpinOnce();
            return default;
        }

        internal static void Release() => Volatile.Write(ref isTaken, 0);

        public void Dispose() => Release();
    }

    // A small launch is through sooner than a thread wakes.
    const int Spins = 200;

    // At a token, while it waits.
    const int MillisecondsPerLook = 10;

    static readonly object Bell = new();
    static readonly List<Turn> Listed = [];
    static readonly Conflicts Search = new();
    static long clock;
    static int sleeperCount;

    State state;

    // By the clock: when it came, when it last began to copy, and when its last store was made.
    long cameAt, copiedAt, doneAt;

    // Those that are parked until it leaves.
    List<IWaiter>? followers;

    internal TurnTraits Traits;

    internal Graph Graph => graph;

    internal KernelUses Uses { get; private set; } = null!;

    /// <summary>Completes the graph, from the host's data as they are at its turn.</summary>
    internal void Take(KernelUses uses, bool isQuickToCopy = false, CancellationToken token = default)
    {
        Uses = uses;
        if (isQuickToCopy && TryRunAlone()) return;
        Come();
        do graph.Complete();
        while (!TryRun(token));
    }

    /// <summary>
    /// As <see cref="Take"/>, but it parks in place of waiting. <see cref="CopyAgain"/> comes next then.
    /// </summary>
    internal bool TryTake(KernelUses uses, IWaiter waiter)
    {
        Uses = uses;
        if (state == State.Out) Come();
        do graph.Complete();
        while (!TryRun(default, waiter) && state != State.Parked);
        return state == State.Running;
    }

    /// <summary>Until <see cref="TryTake"/> its graph may change, and it keeps its place.</summary>
    internal void CopyAgain()
    {
        using (Hold.Take()) copiedAt = Change(State.CopyingAgain);
    }

    /// <summary>For one that has its turn, and has not used it.</summary>
    internal void Park()
    {
        using (Hold.Take()) Change(State.Parked);
    }

    /// <summary>The launch whose results are being stored would wait for this one in its turn.</summary>
    internal void RequireFreeToWait()
    {
        if (ReferenceReader.IsInUsersCode)
            throw graph.Refusal("it is in use or kept resident, and a launch from inside a ToString or GetHashCode " +
                "of another launch's results cannot wait; launch once that one has returned", "its data");
    }

    /// <summary>Whether the test holds for a launch that came later, and has its graph.</summary>
    internal bool AnyFollower(Predicate<Turn> test)
    {
        using (Hold.Take())
        {
            return Listed.Exists(other =>
                other.cameAt > cameAt && other.state is State.Waiting or State.Parked or State.Running && test(other));
        }
    }

    void Come()
    {
        using (Hold.Take())
        {
            Listed.Add(this);
            cameAt = copiedAt = Change(State.Copying);
        }
    }

    // It is not listed while it copies, which saves taking the list once. False if any launch was there meanwhile.
    bool TryRunAlone()
    {
        long seen = Volatile.Read(ref clock);
        if (Listed.Count > 0) return false;
        graph.Complete();
        using (Hold.Take())
        {
            if (clock != seen) return false;
            Listed.Add(this);
            cameAt = copiedAt = Change(State.Running);
            return true;
        }
    }

    // False, once it has waited or parked, if the graph must be completed again.
    bool TryRun(CancellationToken token, IWaiter? waiter = null)
    {
        using (Hold.Take())
        {
            if (Listed.Count == 1)
            {
                Change(State.Running);
                return true;
            }
            // Or else a stream of small launches could keep a large one copying for ever.
            while (AnyIs(State.CopyingAgain, cameBefore: cameAt)) AwaitChange();
            Turn? rival = FindRival();
            if (rival is not null) RequireFreeToWait();
            Change(rival is null ? State.Running : State.Waiting);
            if (rival is null) return true;
            if (waiter is not null && rival.state != State.Done)
            {
                (rival.followers ??= []).Add(waiter);
                Change(State.Parked);
                return false;
            }
            for (long came = rival.cameAt;
                rival.cameAt == came && rival.state is not (State.Out or State.Parked or State.Done);)
            {
                token.ThrowIfCancellationRequested();
                AwaitChange(token.CanBeCanceled ? MillisecondsPerLook : Timeout.Infinite);
            }
            copiedAt = Change(State.CopyingAgain);
            return false;
        }
    }

    /// <summary>After the last store into the host's data, or after a failure.</summary>
    internal void Leave()
    {
        if (state == State.Out) return;
        List<IWaiter>? woken;
        using (Hold.Take())
        {
            if (state == State.Running && Listed.Count > 1 && graph.WritesAnything)
            {
                doneAt = Change(State.Done);
                while (AnyCopiedBefore(doneAt)) AwaitChange();
            }
            int index = Listed.Count - 1;
            while (Listed[index] != this) index--;
            Listed.RemoveAt(index);
            Change(State.Out);
            (woken, followers) = (followers, null);
        }
        woken?.ForEach(static waiter => waiter.Wake());
    }

    Turn? FindRival()
    {
        // The last to come is the last to leave, so one wait mostly serves for all.
        for (int index = Listed.Count - 1; index >= 0; index--)
        {
            Turn other = Listed[index];
            bool counts = other.state == State.Running || (other.state == State.Done && other.doneAt > copiedAt)
                || (other.cameAt < cameAt
                    && (other.state == State.Waiting || (other.state == State.Parked && Traits.IsOrdered)));
            if (counts && Search.Exist(this, other)) return other;
        }
        return null;
    }

    static bool AnyIs(State state, long cameBefore)
    {
        foreach (Turn turn in CollectionsMarshal.AsSpan(Listed))
        {
            if (turn.state == state && turn.cameAt < cameBefore) return true;
        }
        return false;
    }

    static bool AnyCopiedBefore(long time)
    {
        foreach (Turn turn in CollectionsMarshal.AsSpan(Listed))
        {
            if (turn.state is State.Copying or State.CopyingAgain && turn.copiedAt < time) return true;
        }
        return false;
    }

    long Change(State next)
    {
        state = next;
        clock++;
        if (sleeperCount > 0) WakeSleepers();
        return clock;
    }

    static void WakeSleepers()
    {
        lock (Bell) Monitor.PulseAll(Bell);
    }

    static void AwaitChange(int milliseconds = Timeout.Infinite)
    {
        long seen = clock;
        sleeperCount++;
        Hold.Release();
        try
        {
            for (int spin = 0; spin < Spins && Volatile.Read(ref clock) == seen; spin++) Thread.SpinWait(1);
            lock (Bell)
            {
                if (Volatile.Read(ref clock) == seen) Monitor.Wait(Bell, milliseconds);
            }
        }
        finally
        {
            Hold.Take();
            sleeperCount--;
        }
    }
}
