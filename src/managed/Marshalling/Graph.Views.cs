using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The memory of a span or a ref parameter, which the caller keeps pinned until the launch is over.</summary>
internal sealed unsafe class View
{
    internal byte* Start, End;
    internal Layout Element = null!;
    internal string Origin = "";
    internal long Place;
    internal bool IsWritten, MayBeWriteProtected, StartsEmpty;

    /// <summary>Whether kernels see a copy in the image.</summary>
    internal bool IsCopied;

    /// <summary>The number of the item that has its elements, unless a kept graph has.</summary>
    internal int Holder;

    internal long Count => (End - Start) / Element.HostSize;

    internal bool Overlaps(View other) => Start < other.End && other.Start < End;

    /// <summary>An object that holds the view is pinned by it, and one that does not cannot move onto it.</summary>
    internal long OffsetIn(in Item item) => Unsafe.ByteOffset(ref item.Host, ref *Start);

    internal bool Overlaps(in Item item, in Step step) =>
        OffsetIn(item) is var start && start < step.Host + step.HostSize && start + (End - Start) > step.Host;

    /// <summary>Whether some of it is in a copy. An empty view is in the array that it was cut from.</summary>
    internal bool Overlaps(in Item item)
    {
        long start = OffsetIn(item), size = End - Start;
        if (start + size < 0) return false;
        if (item.IsSequence)
        {
            long bytes = item.Count * item.Layout.HostSize;
            return size == 0 ? start <= bytes : start < bytes && start + size > 0 && bytes > 0;
        }
        foreach (ref readonly Step step in item.Layout.Steps.AsSpan())
        {
            if (size > 0 && Overlaps(item, step)) return true;
        }
        return false;
    }

    internal bool IsPartOf(in Item item) => item.IsSequence && Element.Matches(item.Layout)
        && OffsetIn(item) is var start and >= 0 && start + (End - Start) <= item.Count * item.Layout.HostSize;

    /// <summary>Of its first element, within the device's form of a sequence that it is part of.</summary>
    internal long DeviceOffsetIn(in Item item) =>
        Element.IsBlittable ? OffsetIn(item) : OffsetIn(item) / Element.HostSize * Element.DeviceSize;
}

// Views lead to memory that other arguments may reach too, and that must stay one memory.
internal sealed unsafe partial class Graph
{
    sealed class ViewSearch(Graph graph) : IRunVisitor
    {
        internal View View = null!;
        internal int Found;
        internal string Origin = "";

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Visit(in Run run)
        {
            for (int number = run.First; number < run.End && run.From == 0; number++)
            {
                ref Item item = ref graph.Items[number];
                if (item.IsCopy && item.Kind != ItemKind.View && View.Overlaps(item))
                    (Found, Origin) = (number, run.Origin);
            }
        }
    }

    // The second are what overlapping views are joined into. Both are reused.
    View[] views = [], joined = [];
    int viewCount, joinedCount;
    ViewSearch? search;

    internal ReadOnlySpan<View> Views => views.AsSpan(0, viewCount);

    internal void AddView(void* start, int length, Layout element, long place, Direction direction,
        bool mayBeWriteProtected, bool startsEmpty)
    {
        if (start is null) return;
        View view = Next(ref views, ref viewCount);
        view.Start = (byte*)start;
        view.End = view.Start + (long)length * element.HostSize;
        (view.Element, view.Origin, view.Place) = (element, Origin, place);
        view.IsWritten = direction.Has(Direction.Written);
        WritesAnything |= view.IsWritten;
        (view.MayBeWriteProtected, view.StartsEmpty) = (mayBeWriteProtected, startsEmpty);
    }

    /// <summary>The object, static or array in the image whose original overlaps the view, or Absent.</summary>
    internal int FindCopy(View view, out string origin)
    {
        search ??= new ViewSearch(this);
        (search.View, search.Found) = (view, ItemTable.Absent);
        ForEachRun(search);
        origin = search.Origin;
        return search.Found;
    }

    /// <summary>The node that is a pinned array or view, and overlaps this one, or Absent.</summary>
    internal int FindPinned(View view, int first = 0)
    {
        for (int index = first; index < NodeCount; index++)
        {
            if (Nodes[index].Kind == NodeKind.Pinned && view.Overlaps(Nodes[index].Elements)) return index;
        }
        return ItemTable.Absent;
    }

    static View Next(ref View[] list, ref int count)
    {
        if (count == list.Length) list = [.. list, new View()];
        return list[count++];
    }

    // Those with references go first, since they may lead to the arrays that hold the others.
    void ResolveViews()
    {
        foreach (View view in Views)
        {
            if (view.Element.HasReferences) Resolve(view);
        }
        foreach (View view in Views)
        {
            if (!view.Element.HasReferences) Resolve(view);
        }
        foreach (View view in Views) RefuseSplitMemory(view);
    }

    void Resolve(View view)
    {
        (Origin, IsRootWritten) = (view.Origin, view.IsWritten);
        if (view.IsWritten && view.Element.HasReferences && !view.StartsEmpty) MarkAllWritten();
        if (TryPointIntoKept(view) || TryPointIntoResident(view)) return;
        view.Holder = FindHolder(view);
        Item holder = Items[view.Holder];
        view.IsCopied = !holder.IsNode;
        if (view.IsCopied)
        {
            AddLink(view.Place, Link.Image, holder.Offset + view.DeviceOffsetIn(holder));
            if (view.IsWritten && view.Holder >= WrittenEnd) WrittenEnd = int.MaxValue;
            return;
        }
        AddLink(view.Place, holder.Node, view.OffsetIn(Nodes[holder.Node].Elements));
        Nodes[holder.Node].IsWritten |= view.IsWritten;
    }

    int FindHolder(View view)
    {
        for (int node = FindPinned(view); node != ItemTable.Absent; node = FindPinned(view, node + 1))
        {
            if (view.IsPartOf(Nodes[node].Elements)) return Items.Find(Nodes[node].Owner, isSequence: true);
        }
        if (FindCopy(view, out _) is var copy and not ItemTable.Absent && view.IsPartOf(Items[copy])) return copy;
        foreach (View earlier in joined.AsSpan(0, joinedCount))
        {
            if (earlier.IsCopied && view.IsPartOf(Items[earlier.Holder])) return earlier.Holder;
        }

        View whole = JoinOverlapping(view);
        walkers[0].Follow(whole, PendingReference.Nowhere, whole.Element);
        Walk();
        return whole.Holder = Items.Find(whole, isSequence: true);
    }

    // What the elements lead to may have been reached through a root that is only read.
    void MarkAllWritten()
    {
        WrittenEnd = int.MaxValue;
        foreach (ref Node node in Nodes.AsSpan(0, NodeCount)) node.IsWritten = true;
        foreach (ref KeptUse use in KeptUses) use.IsWrittenOnHost |= use.IsUsedOnHost;
    }

    View JoinOverlapping(View view)
    {
        View whole = Next(ref joined, ref joinedCount);
        whole.Start = view.Start;
        whole.End = view.End;
        bool isAlone = true, mayBeWriteProtected = view.MayBeWriteProtected;
        foreach (View other in Views) isAlone &= other == view || !other.Overlaps(view);
        // Most views are alone, and asking the runtime would add a fifth to a small launch.
        if (!isAlone)
        {
            FindBuffer(view, whole);
            foreach (View other in Views) mayBeWriteProtected |= other.MayBeWriteProtected && other.Overlaps(whole);
        }
        // Views with different element sizes may join into a range that is a whole number of neither.
        whole.Element = (whole.End - whole.Start) % view.Element.HostSize == 0 ? view.Element : Layout.OfByte;
        // From the image only changes come back. A download might write to the page in any case.
        whole.IsCopied = !whole.Element.IsBlittable || (mayBeWriteProtected && Satellite.IsGpu);
        return whole;
    }

    // Only views whose elements have one form on the device can share a buffer there.
    [SkipLocalsInit]
    void FindBuffer(View view, View whole)
    {
        HybView* alike = stackalloc HybView[viewCount];
        HybBuffer* buffers = stackalloc HybBuffer[viewCount];
        int count = 0, own = 0;
        foreach (View other in Views)
        {
            if (other == view) own = count;
            if (!other.Element.Matches(view.Element)) continue;
            HybView* next = &alike[count++];
            next->Start = other.Start;
            next->Size = other.End - other.Start;
            next->ElementSize = other.Element.HostSize;
        }
        NativeRuntime.hyb_join_views(alike, count, buffers);
        HybBuffer* buffer = &buffers[alike[own].Buffer];
        whole.Start = (byte*)buffer->Host;
        whole.End = whole.Start + buffer->Size;
    }

    // What is left: a view into an object's field, say. Two copies of it are harmless only if neither is written.
    void RefuseSplitMemory(View view)
    {
        if (view.Start == view.End) return;
        Origin = view.Origin;
        if (FindCopy(view, out string origin) is var copy and not ItemTable.Absent && copy != view.Holder
            && (view.IsWritten || copy < WrittenEnd)) throw SplitRefusal(origin);
        foreach (View other in Views)
        {
            if (other.Holder != view.Holder && other.Overlaps(view) && (view.IsWritten || other.IsWritten))
                throw SplitRefusal(other.Origin);
        }
        int own = view.Holder != ItemTable.Absent && !view.IsCopied ? Items[view.Holder].Node : ItemTable.Absent;
        for (int index = 0; index < NodeCount; index++)
        {
            ref Node node = ref Nodes[index];
            if (index != own && (view.IsWritten || node.IsWritten) && Overlaps(node, view))
                throw SplitRefusal(node.Origin);
        }
        foreach (ref KeptUse use in KeptUses)
        {
            if (use.IsUsedOnHost && use.Node != ItemTable.Absent && (view.IsWritten || Nodes[use.Node].IsWritten)
                && view.Holder != ItemTable.Absent && use.Kept.FindCopy(view) is not null)
                throw SplitRefusal(Nodes[use.Node].Origin);
        }
    }

    NotSupportedException SplitRefusal(string other) =>
        Refusal($"it points into memory that the kernel also reaches through {other}; pass only one of them");

    static bool Overlaps(in Node node, View view)
    {
        if (node.Kind != NodeKind.Resident)
            return node is { Kind: NodeKind.Pinned, Owner: Array } && view.Overlaps(node.Elements);
        HybResident* resident = node.Resident;
        return resident->Host is not null && view.Start < resident->Host + resident->Size && view.End > resident->Host;
    }
}
