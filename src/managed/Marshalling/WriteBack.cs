using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Stores into the host's objects what kernels changed in an image, number by number and reference by reference. What
/// did not change is left alone, so the host and other launches may write it meanwhile. A value that cannot be stored
/// keeps no other from it, since the pinned arrays have their results already; it is reported afterwards.
/// </summary>
internal sealed unsafe class WriteBack : IRunVisitor
{
    // Those into which a stored reference may lead.
    readonly List<Graph> sent = [];
    readonly object gate = new();
    ReferenceReader? references;

    Graph graph = null!;
    byte* before, after;
    bool merges;
    int device;

    /// <summary>Why some reference did not come back.</summary>
    internal Exception? Failure { get; private set; }

    /// <summary>Of the last merge: a place that the host has changed too.</summary>
    internal string? Conflict { get; private set; }

    /// <summary>Whether the image of the last merge points to something that is not part of it.</summary>
    internal bool PointsOutside { get; private set; }

    /// <summary>Where the kernel made objects, if it may leave any.</summary>
    internal LaunchHeap? Heap { get; set; }

    /// <summary>If so, <see cref="RehashTables"/> is due.</summary>
    internal bool HasNewTables => references is { HasNewTables: true };

    internal void AddSent(Graph other) => sent.Add(other);

    internal void Clear()
    {
        sent.Clear();
        (references, graph, Failure, Heap) = (null, null!, null, null);
    }

    internal void Store(Graph graph, Baseline baseline, byte* image, bool merges = false)
    {
        if (baseline.IsEmpty) return;
        (this.graph, this.merges) = (graph, merges);
        if (graph.Satellite.IsGpu) device = DeviceScope.Current;
        before = baseline.Start;
        after = image;
        graph.ForEachRun(this);
    }

    /// <summary>
    /// Stores only where the host still has the baseline's value, and brings the baseline up to date there.
    /// </summary>
    internal void Merge(Graph graph, Baseline baseline, byte* image)
    {
        (Conflict, PointsOutside) = (null, false);
        Store(graph, baseline, image, merges: true);
    }

    /// <summary>The exception at this address, and whether the kernel made it.</summary>
    internal (Exception? Exception, bool IsNew) ReadThrown(Graph graph, long address)
    {
        if (FindSent(address) is Exception own) return (own, false);
        this.graph = graph;
        if (!(references ??= NewReader()).TryReadThrown(address, out object? made))
            Failure ??= graph.Refusal(references.Obstacle!, $"the {made?.GetType().Name ?? "exception"} that it threw");
        return (made as Exception, true);
    }

    /// <summary>After all stores, since a key's hash code may rest on any of them.</summary>
    internal void RehashTables()
    {
        if (HasNewTables && !references!.TryRehashTables())
            Failure ??= sent[0].Refusal(references.Obstacle!, "a new hash table");
    }

    void IRunVisitor.Visit(in Run run)
    {
        try
        {
            StoreRun(run);
        }
        finally
        {
            if (Monitor.IsEntered(gate)) Monitor.Exit(gate);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    void StoreRun(in Run run)
    {
        if (run.First >= graph.WrittenEnd || run.BaselineSize == 0) return;
        byte* saved = before + run.BaselineStart;
        ItemTable items = graph.Items;
        for (int number = run.First; number < run.End; number++)
        {
            const int Lookahead = 16;
            if (number + Lookahead < run.End && items[number + Lookahead] is { IsCopy: true } ahead)
                Prefetch.Object(ahead.Owner);
            ref Item item = ref items[number];
            Layout layout = item.Layout;
            if (item.IsNode || !layout.IsWritten) continue;
            long count = run.CountOf(item);
            byte* now = after + item.Offset + run.From * layout.DeviceSize, was = saved - layout.WrittenStart;
            saved += count * layout.WrittenSize;
            if (run.To > 0 && IsSame(now, was, count, layout)) continue;
            ref byte host = ref Unsafe.Add(ref item.Host, (nint)(run.From * layout.HostSize));
            for (long index = run.From; index < run.From + count; index++)
            {
                if (!TryStoreNumbers(layout, ref host, now, was)) NoteConflict(item, index);
                foreach (ref readonly Step step in layout.References.AsSpan())
                {
                    if (step.Written && HasChanged(step, now + step.Device, was + step.Device)
                        && !TryStoreReference(step, item, run.Origin, ref host, now + step.Device, was + step.Device))
                        NoteConflict(item, index);
                }
                host = ref Unsafe.Add(ref host, index + 1 < run.From + count ? layout.HostSize : 0);
                now += layout.DeviceSize;
                was += layout.WrittenSize;
            }
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static bool IsSame(byte* now, byte* was, long count, Layout layout) => layout.WrittenSize == layout.DeviceSize
        && new ReadOnlySpan<byte>(now, (int)(count * layout.DeviceSize))
            .SequenceEqual(new ReadOnlySpan<byte>(was, (int)(count * layout.DeviceSize)));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static bool HasChanged(in Step step, byte* now, byte* was) =>
        Unsafe.ReadUnaligned<long>(now) != Unsafe.ReadUnaligned<long>(was) || (step.Kind == StepKind.Delegate
            && Unsafe.ReadUnaligned<long>(now + sizeof(long)) != Unsafe.ReadUnaligned<long>(was + sizeof(long)));

    /// <summary>This and the next two are false after a conflict.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    bool TryStoreNumbers(Layout layout, ref byte host, byte* now, byte* was)
    {
        bool isStored = true;
        foreach (ref readonly Part part in layout.Parts.AsSpan())
        {
            ref byte to = ref Unsafe.Add(ref host, part.Host);
            isStored &= part.Grain switch
            {
                sizeof(long) => TryStore<long>(ref to, now + part.Device, was + part.Device, part.Size),
                sizeof(int) => TryStore<int>(ref to, now + part.Device, was + part.Device, part.Size),
                sizeof(short) => TryStore<short>(ref to, now + part.Device, was + part.Device, part.Size),
                _ => TryStore<byte>(ref to, now + part.Device, was + part.Device, part.Size),
            };
        }
        return isStored;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    bool TryStore<T>(ref byte host, byte* now, byte* was, int size) where T : unmanaged, IBinaryInteger<T>
    {
        bool isStored = true;
        for (int at = 0; at < size; at += sizeof(T))
        {
            T value = Unsafe.ReadUnaligned<T>(now + at), old = Unsafe.ReadUnaligned<T>(was + at);
            if (value == old) continue;
            ref byte to = ref Unsafe.Add(ref host, at);
            // Equal results are a conflict too: each side may have added one.
            if (merges && Unsafe.ReadUnaligned<T>(ref to) != old)
            {
                isStored = false;
                continue;
            }
            Unsafe.WriteUnaligned(ref to, value);
            if (merges) Unsafe.WriteUnaligned(was + at, value);
        }
        return isStored;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    bool TryStoreReference(in Step step, in Item item, string origin, ref byte host, byte* now, byte* was)
    {
        long address = Unsafe.ReadUnaligned<long>(now);
        if (merges && address != 0 && step.Kind != StepKind.Type && graph.FindSent(address) is null)
            PointsOutside = true;
        ref object? slot = ref ClrMemory.Slot(ref Unsafe.Add(ref host, step.Host));
        if (merges && Read(step, was, out _) is var old && !(slot is Delegate ? slot.Equals(old) : slot == old))
            return false;
        object? value = Read(step, now, out string? obstacle);
        bool fits = Fits(value, step, item);
        if (obstacle is not null) Failure ??= graph.Refusal(obstacle, origin);
        else if (!fits)
            Failure ??= new ArrayTypeMismatchException(
                graph.Explain($"the kernel stored a {value!.GetType()} in a {item.Owner.GetType()}", origin));
        if (obstacle is not null || !fits) PointsOutside = true;
        // What could be rebuilt only in part is stored too, or a list that grew would keep its old array.
        if (!fits || (obstacle is not null && value is null)) return true;
        slot = value;
        if (merges) Unsafe.CopyBlockUnaligned(was, now, (uint)step.Size);
        return true;
    }

    void NoteConflict(in Item item, long index) =>
        Conflict ??= $"{(item.IsSequence ? $"element {index}" : "a field")} of a {item.Owner.GetType()}";

    // Most references are only moved, and those need not take turns at the reader.
    object? Read(in Step step, byte* device, out string? obstacle)
    {
        obstacle = null;
        long address = Unsafe.ReadUnaligned<long>(device);
        if (step.Kind is StepKind.Object or StepKind.Array)
        {
            if (address == 0) return null;
            if (FindSent(address) is { } moved) return moved;
        }
        // Where there is one new object there are many, so the turn lasts for the run.
        if (!Monitor.IsEntered(gate)) Monitor.Enter(gate);
        if (!(references ??= NewReader()).TryRead(step, device, out object? value)) obstacle = references.Obstacle;
        return value;
    }

    // A kernel that leaves no objects can still store a literal, which is in the satellite.
    ReferenceReader NewReader() => new(graph.Types, Heap ?? new LaunchHeap(graph.Satellite.IsGpu, device),
        FindSent, sent.SelectMany(each => each.SentDelegates));

    object? FindSent(long address)
    {
        foreach (Graph each in sent)
        {
            if (each.FindSent(address) is { } found) return found;
        }
        return null;
    }

    // The store bypasses the CLR's checks, and an array may be narrower than its declared type.
    static bool Fits(object? value, in Step step, in Item item)
    {
        Type? element = item.Kind == ItemKind.Elements ? item.Owner.GetType().GetElementType() : null;
        return value is null || (step.Type!.Type.IsInstanceOfType(value)
            && (element is null or { IsValueType: true } || element.IsInstanceOfType(value)));
    }
}
