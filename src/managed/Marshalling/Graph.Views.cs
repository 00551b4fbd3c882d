using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

// Spans and ref parameters: views of memory that other arguments may reach too, and that must stay one memory.
internal sealed unsafe partial class Graph
{
    struct View
    {
        internal byte* Start, End;
        internal Layout Element;
        internal int Link;
        internal string Origin;
        internal bool MayBeWriteProtected;
    }

    View[] views = new View[4];
    int viewCount;

    /// <summary>The caller keeps the memory pinned until the launch is over.</summary>
    internal void WriteView(void* start, int length, Layout element, long place, bool mayBeWriteProtected)
    {
        if (start is null) return;
        if (viewCount == views.Length) Array.Resize(ref views, viewCount * 2);
        byte* end = (byte*)start + (long)length * element.HostSize;
        var view = new View { Start = (byte*)start, End = end, Element = element, Link = LinkCount, Origin = Origin };
        views[viewCount++] = view with { MayBeWriteProtected = mayBeWriteProtected };
        AddLink(place, Absent);
    }

    void ResolveViews()
    {
        foreach (View view in views.AsSpan(0, viewCount))
        {
            Origin = view.Origin;
            if (!TryFindContainer(view, out int target, out long delta))
            {
                View whole = JoinOverlapping(view, out bool padded);
                Layout element = view.Element;
                // Views with different element sizes may join into a range that is a whole number of neither.
                if ((whole.End - whole.Start) % element.HostSize != 0) element = Layout.OfByte;
                // From the image only changes come back. A download would write to the page in any case.
                target = AddSequence(null, whole.Start, element, (whole.End - whole.Start) / element.HostSize,
                    isPacked: whole.MayBeWriteProtected && satellite.IsGpu);
                // Bytes that belong to no view must come back as they were.
                if (padded) Nodes[target].Direction = Direction.Send;
                delta = view.Start - whole.Start;
            }
            if (!view.Element.IsBlittable) delta = delta / view.Element.HostSize * view.Element.DeviceSize;
            Links[view.Link] = Links[view.Link] with { Target = target, Delta = delta };
        }
    }

    bool TryFindContainer(in View view, out int index, out long delta)
    {
        if (TryFindSequence(view, out index, out delta)) return true;
        foreach (KeptGraph other in kept)
        {
            if (!other.Graph.TryFindSequence(view, out int found, out delta)) continue;
            index = VisitArray((Array)other.Graph.Nodes[found].Owner!, view.Element);
            return true;
        }
        return false;
    }

    // An array that holds the view is pinned by it, and one that does not cannot move onto it.
    bool TryFindSequence(in View view, out int index, out long delta)
    {
        for (index = 0; index < NodeCount; index++)
        {
            ref Node node = ref Nodes[index];
            if (!node.IsSequence || !view.Element.Matches(node.Layout!)) continue;
            delta = Unsafe.ByteOffset(ref node.Host, ref *view.Start);
            if (delta >= 0 && delta + (view.End - view.Start) <= node.HostBytes) return true;
        }
        delta = 0;
        return false;
    }

    View JoinOverlapping(View whole, out bool padded)
    {
        int alignment = AlignmentOf(whole);
        for (bool grew = true; grew;)
        {
            grew = false;
            foreach (View other in views.AsSpan(0, viewCount))
            {
                if (other.Start >= whole.End || other.End <= whole.Start || !other.Element.Matches(whole.Element))
                    continue;
                alignment = Math.Max(alignment, AlignmentOf(other));
                whole.MayBeWriteProtected |= other.MayBeWriteProtected;
                grew |= other.Start < whole.Start || other.End > whole.End;
                if (other.Start < whole.Start) whole.Start = other.Start;
                if (other.End > whole.End) whole.End = other.End;
            }
        }
        // A GPU puts the start on a boundary, so it must be on one here for the widest view to stay aligned.
        padded = (long)whole.Start % alignment != 0;
        whole.Start -= (long)whole.Start % alignment;
        return whole;
    }

    static int AlignmentOf(in View view)
    {
        long bits = (long)view.Start | (uint)view.Element.HostSize | sizeof(long);
        return (int)(bits & -bits);
    }

    // What is left: a view into an object's field, say. Two copies of it are harmless only if neither is written.
    void RefuseSplitMemory()
    {
        foreach (View view in views.AsSpan(0, viewCount))
        {
            if (view.Start == view.End) continue;
            int own = Links[view.Link].Target;
            bool written = Nodes[own].Direction.Has(Direction.Written);
            Origin = view.Origin;
            for (int index = 0; index < NodeCount; index++)
            {
                ref Node node = ref Nodes[index];
                if (index == own || !(written || node.Direction.Has(Direction.Written)) || !Overlaps(node, view))
                    continue;
                throw Refusal(
                    $"it points into memory that the kernel also reaches through {node.Origin}; pass only one of them");
            }
        }
    }

    static bool Overlaps(in Node node, in View view)
    {
        if (node.Kind == NodeKind.Resident)
        {
            var resident = (HybResident*)node.Pointer;
            return resident->Host is not null && view.Start < resident->Host + resident->Size
                && view.End > resident->Host;
        }
        if (!node.IsSequence && node.Kind is not (NodeKind.Object or NodeKind.Static)) return false;
        long start = Unsafe.ByteOffset(ref node.Host, ref *view.Start), end = start + (view.End - view.Start);
        if (node.IsSequence) return node.Count > 0 && start < node.HostBytes && end > 0;
        foreach (Step step in node.Layout!.Steps)
        {
            if (start < step.Host + step.HostSize && end > step.Host) return true;
        }
        return false;
    }
}
