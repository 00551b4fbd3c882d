using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What a launch has to do with one kept graph.</summary>
internal struct KeptUse
{
    internal KeptGraph Kept;

    /// <summary>Whether the launch can use the device's copy: it was kept by its runner, for its satellite.</summary>
    internal bool IsOwn;

    /// <summary>The node of that copy, or Absent if the launch does not reach it.</summary>
    internal volatile int Node;

    /// <summary>Whether the launch reaches the host's originals instead, and whether it may write them.</summary>
    internal bool IsUsedOnHost, IsWrittenOnHost;

    /// <summary><see cref="KeptGraph.StoreCount"/> before the launch read anything.</summary>
    internal int StoreCount;
}

// How a launch's graph leads into graphs that are kept on the device.
internal sealed partial class Graph
{
    // Whose launch it is. Null in a kept graph, which leads into no other.
    object? runner;
    KeptUse[] keptUses = [];
    int keptCount;

    internal bool HasOwnKept { get; private set; }

    internal bool HasOtherKept { get; private set; }

    /// <summary>One for each graph that is kept, in the order of their keepers.</summary>
    internal Span<KeptUse> KeptUses => keptUses.AsSpan(0, keptCount);

    /// <summary>Gives the item of a kept graph, the node of that graph, and the item's address.</summary>
    internal bool TryFindKept(in PendingReference reference, Walker walker, out Item item, out int node,
        out long address)
    {
        foreach (ref KeptUse use in KeptUses)
        {
            Graph kept = use.Kept.Graph;
            if (!use.IsOwn) continue;
            int number = kept.Items.Find(reference.Value, reference.Element is not null);
            if (number == ItemTable.Absent || (item = kept.Items[number]).IsNode) continue;
            (node, address) = (Reach(ref use, walker), kept.ImageAddress + item.Offset);
            return true;
        }
        (item, node, address) = (default, 0, 0);
        return false;
    }

    internal void NoteIfKeptElsewhere(in Item item)
    {
        bool isWritten = IsRootWritten && item.Layout.IsWritten;
        foreach (ref KeptUse use in KeptUses)
        {
            if (use.IsOwn || use.IsWrittenOnHost || (use.IsUsedOnHost && !isWritten)) continue;
            if (use.Kept.Graph.FindCopy(item.Owner) is not { Count: > 0 } copy) continue;
            if (isWritten || copy.Layout.IsWritten) use.IsUsedOnHost = true;
            if (isWritten) use.IsWrittenOnHost = true;
        }
    }

    void BeginKept()
    {
        KeptGraph[] all = runner is null ? [] : Keeper.AllKept;
        if (keptUses.Length < all.Length) keptUses = new KeptUse[all.Length];
        foreach (KeptGraph kept in all)
        {
            bool isOwn = kept.Keeper.Runner == runner && kept.Graph.Satellite == Satellite;
            keptUses[keptCount++] =
                new KeptUse { Kept = kept, IsOwn = isOwn, Node = ItemTable.Absent, StoreCount = kept.StoreCount };
            if (isOwn) HasOwnKept = true;
            else HasOtherKept = true;
        }
    }

    void ClearKept()
    {
        if (keptCount > 0) KeptUses.Clear();
        (keptCount, HasOwnKept, HasOtherKept) = (0, false, false);
    }

    unsafe int Reach(ref KeptUse use, Walker walker)
    {
        if (use.Node != ItemTable.Absent) return use.Node;
        using Guard guard = Lock();
        if (use.Node != ItemTable.Absent) return use.Node;
        // The resident arrays inside it still track which side is newer, so every launch must list them.
        foreach (IResidentOwner resident in use.Kept.Residents) walker.Follow(resident, PendingReference.Nowhere);
        return use.Node = AddNode(NodeKind.Kept, use.Kept.Memory);
    }

    bool TryPointIntoKept(View view)
    {
        foreach (ref KeptUse use in KeptUses)
        {
            if (!use.IsOwn || use.Kept.FindCopy(view) is not { } copy || !view.IsPartOf(copy)) continue;
            int node = Reach(ref use, walkers[0]);
            Walk();
            Nodes[node].IsWritten |= view.IsWritten;
            AddLink(view.Place, node, copy.Offset + view.DeviceOffsetIn(copy));
            (view.Holder, view.IsCopied) = (ItemTable.Absent, false);
            return true;
        }
        foreach (ref KeptUse use in KeptUses)
        {
            if (use.Kept.FindCopy(view) is null) continue;
            use.IsUsedOnHost = true;
            use.IsWrittenOnHost |= view.IsWritten;
        }
        return false;
    }
}
