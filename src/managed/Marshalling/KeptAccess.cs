using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The kept graphs that a launch or a recording uses, and what it owes them before and after it runs.
/// </summary>
internal sealed class KeptAccess
{
    /// <param name="Kept">The copy on the device.</param>
    /// <param name="Handle">Keeps it from being taken for dropped.</param>
    /// <param name="IsWritten">Whether the kernel may write it.</param>
    /// <param name="CouldPointOutside">If so, it must be looked at before another kernel follows its pointers.</param>
    record struct Use(KeptGraph Kept, object? Handle, bool IsWritten, bool CouldPointOutside);

    readonly List<Use> uses = [];

    // Those whose originals it may write.
    readonly List<Keeper> outdated = [];
    int heldCount;

    /// <summary>
    /// Brings up to date the side of each kept graph that the launch has used. False if it must gather again. With
    /// <paramref name="isFirst"/> false it no longer waits for other threads' launches.
    /// </summary>
    internal static bool WasCurrent(Graph graph, bool isFirst)
    {
        bool wasCurrent = true;
        foreach (ref KeptUse use in graph.KeptUses)
        {
            KeptGraph kept = use.Kept;
            if (use.Node != ItemTable.Absent && kept.Keeper.IsStale) kept.Keeper.RefreshDevice(isAsked: false);
            else if (isFirst && use.IsUsedOnHost && (kept.IsChanged || kept.StoreCount != use.StoreCount))
                kept.Keeper.RefreshHost();
            else continue;
            wasCurrent = false;
        }
        return wasCurrent;
    }

    internal void Add(Graph graph, KernelUses kernel)
    {
        foreach (ref KeptUse use in graph.KeptUses)
        {
            KeptGraph kept = use.Kept;
            if (use.IsWrittenOnHost) outdated.Add(kept.Keeper);
            if (use.Node == ItemTable.Absent) continue;
            ref Node node = ref graph.Nodes[use.Node];
            if (graph.Satellite.IsGpu && DeviceScope.Current is var device && device != kept.Device)
                throw graph.Refusal(
                    $"it is kept resident on GPU {kept.Device}, but the launch is on GPU {device}", node.Origin);
            int at = 0;
            while (at < uses.Count && uses[at].Kept != kept && uses[at].Kept.Keeper.Number <= kept.Keeper.Number) at++;
            if (at == uses.Count || uses[at].Kept != kept)
                uses.Insert(at, new Use(kept, kept.Keeper.Handle, false, false));
            ref Use listed = ref CollectionsMarshal.AsSpan(uses)[at];
            listed.IsWritten |= node.IsWritten;
            listed.CouldPointOutside |= node.IsWritten && kept.CouldPointOutside(graph, kernel);
        }
    }

    /// <summary>
    /// Keeps refreshes off the graphs until <see cref="Release"/>. False if one of them is out of date.
    /// </summary>
    internal bool TryHold()
    {
        foreach (Use use in CollectionsMarshal.AsSpan(uses))
        {
            Keeper keeper = use.Kept.Keeper;
            if (use.Kept.IsRetired) return false;
            if (use.CouldPointOutside) keeper.Gate.EnterWriteLock();
            else keeper.Gate.EnterReadLock();
            heldCount++;
            if (use.Kept.IsRetired || keeper.IsStale) return false;
            if (use.IsWritten) keeper.NoteWrite();
        }
        return true;
    }

    internal void AddSentTo(WriteBack writeBack)
    {
        foreach (Use use in CollectionsMarshal.AsSpan(uses)) writeBack.AddSent(use.Kept.Graph);
    }

    /// <summary>After the kernel. Only now can a pointer to what ends with the launch be read.</summary>
    internal void Finish(WriteBack writeBack)
    {
        InvalidOperationException? conflict = null;
        foreach (Use use in CollectionsMarshal.AsSpan(uses))
        {
            try
            {
                if (use.CouldPointOutside) use.Kept.Keeper.Merge(writeBack);
            }
            catch (InvalidOperationException error)
            {
                conflict ??= error;
            }
        }
        if (conflict is not null) throw conflict;
    }

    /// <summary>
    /// After <see cref="Finish"/>, for new tables whose keys are in one graph and which are themselves in another, or
    /// in none. It releases the graphs, so one may be uploaded again before its tables are hashed.
    /// </summary>
    internal void RefreshKeys()
    {
        Predicate<Use> lags = use => !use.CouldPointOutside && use.Kept.IsChanged;
        if (!uses.Exists(lags)) return;
        foreach (Use use in uses.FindAll(use => use.Kept.Keeper.IsStale)) outdated.Add(use.Kept.Keeper);
        Release();
        foreach (Use use in uses.FindAll(lags)) use.Kept.Keeper.RefreshHost();
    }

    internal void Release()
    {
        for (; heldCount > 0; heldCount--)
        {
            Use use = uses[heldCount - 1];
            if (use.CouldPointOutside) use.Kept.Keeper.Gate.ExitWriteLock();
            else use.Kept.Keeper.Gate.ExitReadLock();
        }
    }

    internal void Clear()
    {
        Release();
        foreach (Keeper keeper in CollectionsMarshal.AsSpan(outdated)) keeper.IsStale = true;
        uses.Clear();
        outdated.Clear();
    }
}
