using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Makes launches whose copies conflict take turns, in the order in which they came. A launch learns what it reaches
/// only by copying it, so it copies first. If it then finds a conflict with one that has run meanwhile, it waits for
/// that one and copies again. For that, a launch that has written stays listed until all that were copying have looked.
/// </summary>
internal sealed class Turn(Graph graph)
{
    enum State { Out, Copying, CopyingAgain, Waiting, Running, Done }

    /// <summary>
    /// Guards the list. Every launch takes it three times, and a monitor costs several times as much.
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

    static readonly object Bell = new();
    static readonly List<Turn> Listed = [];
    static readonly Conflicts Search = new();
    static long clock;
    static int sleeperCount;

    State state;

    // By the clock: when it came, when it last began to copy, and when its last store was made.
    long cameAt, copiedAt, doneAt;

    internal Graph Graph => graph;

    internal KernelUses Uses { get; private set; } = null!;

    /// <summary>Completes the graph, from the host's data as they are at its turn.</summary>
    internal void Take(KernelUses uses)
    {
        Uses = uses;
        using (Hold.Take())
        {
            Listed.Add(this);
            cameAt = copiedAt = Change(State.Copying);
        }
        do graph.Complete();
        while (!TryRun());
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
                other.cameAt > cameAt && other.state is State.Waiting or State.Running && test(other));
        }
    }

    // False, once it has waited, if the graph must be completed again.
    bool TryRun()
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
            for (long came = rival.cameAt; rival.cameAt == came && rival.state is not (State.Out or State.Done);)
                AwaitChange();
            copiedAt = Change(State.CopyingAgain);
            return false;
        }
    }

    /// <summary>After the last store into the host's data, or after a failure.</summary>
    internal void Leave()
    {
        if (state == State.Out) return;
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
        }
    }

    Turn? FindRival()
    {
        // The last to come is the last to leave, so one wait mostly serves for all.
        for (int index = Listed.Count - 1; index >= 0; index--)
        {
            Turn other = Listed[index];
            bool counts = other.state == State.Running || (other.state == State.Done && other.doneAt > copiedAt)
                || (other.state == State.Waiting && other.cameAt < cameAt);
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

    static void AwaitChange()
    {
        long seen = clock;
        sleeperCount++;
        Hold.Release();
        try
        {
            for (int spin = 0; spin < Spins && Volatile.Read(ref clock) == seen; spin++) Thread.SpinWait(1);
            lock (Bell)
            {
                if (Volatile.Read(ref clock) == seen) Monitor.Wait(Bell);
            }
        }
        finally
        {
            Hold.Take();
            sleeperCount--;
        }
    }
}
