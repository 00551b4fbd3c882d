using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// One thread's part in copying a graph. The walker that claims an object copies it at once, into a block of the image
/// that is its own, and notes its references for later, so depth costs no stack. Each reference is read once, so the
/// image is a whole graph whatever other threads do to the original meanwhile.
/// </summary>
internal sealed unsafe partial class Walker(Graph graph)
{
    internal const int Alignment = 16, BlockBytes = 256 << 10, SliceBytes = 16 << 10;

    const MethodImplOptions Hot = MethodImplOptions.AggressiveOptimization;

    // How many references ahead a slot of the table is asked for, and twice that, an object.
    const int Lookahead = 12;

    // The runtime learns from links what buffers are called, and whether a kernel can run in chunks.
    const int LinkedPointers = 256;

    Batch current = new(), next = new();
    int numberEnd;
    long cursor, blockEnd;
    Run run;
    internal CacheLinePadding Padding = default;

    internal int NextNumber { get; private set; }

    internal bool IsBusy => current.Count + next.Count > 0;

    internal void Clear()
    {
        current.Clear();
        next.Clear();
        (NextNumber, numberEnd, cursor, blockEnd, run) = (0, 0, 0, 0, default);
    }

    internal void DropNumbers() => run.First = NextNumber = numberEnd;

    internal void EndRun()
    {
        if (cursor > run.Start) graph.AddRun(run with { End = NextNumber });
        (run.First, run.Start, run.BaselineSize) = (NextNumber, cursor, 0);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Follow(object value, long place, Layout? element = null, int arrayType = HybType.None)
    {
        if (next.Count == Batch.FullCount && !isConvertingRoot) next = graph.Share(next);
        next.Add(value, place, element, arrayType);
    }

    /// <summary>Until there is no more work, or the graph says to stop.</summary>
    [MethodImpl(Hot)]
    internal void Walk()
    {
        while (!graph.ShouldStop)
        {
            if (current.Count > 0)
            {
                if (!TryResolveBatch()) return;
            }
            else if (next.Count > 0) (current, next) = (next, current);
            else if (!graph.TryTakeWork(ref current, out Run slice)) return;
            else if (slice.To > 0) CopySlice(slice);
        }
    }

    /// <summary>While no other thread walks. It needs no batch, which saves a small launch time.</summary>
    internal void FollowRoot(ref PendingReference reference)
    {
        reference.Hash = ItemTable.Hash(reference.Value);
        TryResolve(reference);
    }

    internal void AddStatic(Item field)
    {
        if (NextNumber == numberEnd) TryTakeNumbers();
        uint hash = ItemTable.Hash(field.Owner);
        graph.Items.Find(field.Owner, isSequence: false, hash, out uint* slot);
        graph.Items.TryClaim(slot, hash, NextNumber, field, isShared: false);
        var own = new Run { First = NextNumber++, End = NextNumber, Start = field.Offset, IsStatic = true };
        graph.AddRun(own with { BaselineSize = field.Layout.WrittenSize });
        EndRun();
        NativeMemory.Clear(graph.Image.Start + field.Offset, (nuint)field.Layout.DeviceSize);
        Convert(field.Layout, ref field.Host, field.Offset);
    }

    [MethodImpl(Hot)]
    bool TryResolveBatch()
    {
        Batch batch = current;
        Span<PendingReference> references = batch.References.AsSpan(0, batch.Count);
        ItemTable items = graph.Items;
        int fetched = batch.Done, hashed = batch.Done;
        for (int at = batch.Done; at < references.Length; at++)
        {
            for (; fetched < references.Length && fetched <= at + 2 * Lookahead; fetched++)
                Prefetch.Object(references[fetched].Value);
            for (; hashed < references.Length && hashed <= at + Lookahead; hashed++)
                Prefetch.Line(items.FirstSlot(references[hashed].Hash = ItemTable.Hash(references[hashed].Value)));
            if (TryResolve(references[at])) continue;
            batch.Done = at;
            return false;
        }
        batch.Clear();
        return true;
    }

    /// <summary>False, with nothing done, if the table or the image must grow first.</summary>
    [MethodImpl(Hot)]
    bool TryResolve(in PendingReference reference)
    {
        if (graph.HasOwnKept && TryPointIntoKept(reference)) return true;
        if (NextNumber == numberEnd && !TryTakeNumbers()) return false;
        ItemTable items = graph.Items;
        while (true)
        {
            if (IsFound(reference, out uint* slot, out int number))
            {
                Point(reference, items[number]);
                return true;
            }
            Plan plan = reference.Element is null ? PlanObject(reference.Value) : PlanElements(reference);
            if (plan.Size is 0 or > SliceBytes / 2)
            {
                if (!TryAddApart(reference, plan, slot, out number)) return false;
                Point(reference, items[number]);
                return true;
            }
            long offset = plan.Size > Alignment || reference.Element is not null
                ? (cursor + Alignment - 1) & -Alignment
                : (cursor + sizeof(long) - 1) & -sizeof(long);
            if (offset + plan.Size > blockEnd)
            {
                if (!TryTakeBlock(plan.Size)) return false;
                offset = cursor;
            }
            var item = new Item(reference.Value, plan.Kind, offset, plan.Layout);
            if (!items.TryClaim(slot, reference.Hash, NextNumber, item, graph.IsShared)) continue;
            NextNumber++;
            cursor = offset + plan.Size;
            run.BaselineSize += item.Count * plan.Layout.WrittenSize;
            if (graph.HasOtherKept) graph.NoteIfKeptElsewhere(item);
            Copy(item, plan);
            Point(reference, item);
            return true;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    bool IsFound(in PendingReference reference, out uint* slot, out int number) =>
        (number = graph.Items.Find(reference.Value, reference.Element is not null, reference.Hash, out slot))
            != ItemTable.Absent;

    // A node, or an item with a block and runs of its own. The lock keeps two walkers from both making room for it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    bool TryAddApart(in PendingReference reference, in Plan plan, uint* slot, out int number)
    {
        using Graph.Guard guard = graph.Lock();
        if (graph.IsShared && IsFound(reference, out slot, out number)) return true;
        number = NextNumber;
        long offset = graph.NodeCount;
        if (plan.Size > 0 && !graph.TryTakeBytes(plan.Size, out offset)) return false;
        var item = new Item(reference.Value, plan.Kind, offset, plan.Layout);
        // Meanwhile others claim slots for their own items, and may pack an array that this one would pin.
        while (!graph.Items.TryClaim(slot, reference.Hash, NextNumber, item, graph.IsShared))
        {
            if (IsFound(reference, out slot, out number)) return true;
        }
        number = NextNumber;
        if (graph.HasOtherKept) graph.NoteIfKeptElsewhere(item);
        if (item.IsNode)
        {
            NextNumber++;
            AddNode(item, plan);
            return true;
        }
        EndRun();
        NextNumber++;
        EndRun();
        if (item.IsSequence)
        {
            graph.AddSlices(number);
            return true;
        }
        var own = new Run { First = number, End = NextNumber, Start = offset };
        graph.AddRun(own with { BaselineSize = plan.Layout.WrittenSize });
        NativeMemory.Clear(graph.Image.Start + offset, (nuint)plan.Size);
        Copy(item, plan);
        return true;
    }

    bool TryTakeNumbers()
    {
        if (!graph.TryTakeNumbers(out int first, out int end)) return false;
        EndRun();
        (run.First, NextNumber, numberEnd) = (first, first, end);
        return true;
    }

    // A small graph wastes little of its image, which travels whole.
    bool TryTakeBlock(long least)
    {
        long size = Math.Max(least, Math.Clamp(graph.Image.Size / 32, 128, BlockBytes));
        if (!graph.TryTakeBytes(size, out long start)) return false;
        NativeMemory.Clear(graph.Image.Start + start, (nuint)size);
        EndRun();
        (run.Start, cursor, blockEnd) = (start, start, start + size);
        return true;
    }

    bool TryPointIntoKept(in PendingReference reference)
    {
        if (!graph.TryFindKept(reference, this, out Item item, out int node, out long address)) return false;
        Describe(reference, item);
        if (reference.Place == PendingReference.Nowhere) return true;
        if (IsLinked(reference.Place)) graph.AddLink(reference.Place, node, item.Offset);
        else Unsafe.WriteUnaligned(graph.Image.Start + reference.Place, address);
        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void Point(in PendingReference reference, in Item item)
    {
        if (reference.Element is not null) Describe(reference, item);
        long place = reference.Place;
        if (place == PendingReference.Nowhere) return;
        if (item.IsNode) graph.AddLink(place, item.Node, 0);
        else if (IsLinked(place)) graph.AddLink(place, Link.Image, item.Offset);
        else
        {
            Unsafe.WriteUnaligned(graph.Image.Start + place, Graph.Unplaced + item.Offset);
            if (!graph.HasUnplacedPointers) graph.HasUnplacedPointers = true;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    bool IsLinked(long place) => place < graph.RootsEnd || graph.LinkCount < LinkedPointers
        || (graph.Options & GraphOptions.LinksAllPointers) != 0;
}
