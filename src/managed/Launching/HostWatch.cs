using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Watches the originals of what a kernel polls, for one launch. The kernel has copies and would never see the host
/// change one, so the launch is refused if that happens: see the device's polling.h.
/// </summary>
internal sealed unsafe class HostWatch : IDisposable
{
    // HybWatch.
    const int Unchanged = 0, Blind = 1, Changed = 2;

    const int MostPlaces = 4096, MostBytes = 256 << 10, PeriodMilliseconds = 20;

    sealed record Poll(string? Field, int Element, int Position);

    /// <summary>Some bytes of an item or, with no size, a reference in it.</summary>
    sealed record Place(Item Item, Step Step, nint Offset, int Size, int Position)
    {
        internal object? Sent;

        internal ref byte Host => ref Unsafe.Add(ref Item.Host, Offset);

        internal ReadOnlySpan<byte> Bytes => MemoryMarshal.CreateReadOnlySpan(ref Host, Size);

        internal bool HasChanged => Size == 0 ? ClrMemory.Slot(ref Host) != Sent : !Bytes.SequenceEqual((byte[])Sent!);
    }

    static readonly SpareWords SpareOnCpu = new(isOnGpu: false), SpareOnGpu = new(isOnGpu: true);

    readonly List<Poll> polls = [];
    readonly List<Place> copied = [], pinned = [];
    readonly SpareWords spare;
    readonly Turn turn;
    readonly long earlierContentions = Monitor.LockContentionCount;
    int* word;
    Timer? timer;
    bool isBlind;

    HostWatch(Kernel kernel, HybEntryPoint* entry, Turn turn)
    {
        this.turn = turn;
        Graph graph = turn.Graph;
        foreach (HybWrite poll in new ReadOnlySpan<HybWrite>(entry->Polls, entry->PollCount))
            polls.Add(new(poll.Field.ToString() is { Length: > 0 } name ? name : null, poll.Element, poll.Position));
        spare = kernel.Satellite.IsGpu ? SpareOnGpu : SpareOnCpu;
        isBlind = !graph.KeptUses.IsEmpty;
        foreach (ref readonly Run run in graph.Runs.AsSpan(0, graph.RunCount))
        {
            for (int number = run.First; number < run.End && run.From == 0 && copied.Count < MostPlaces; number++)
                if (graph.Items[number] is { IsCopy: true } item) AddCopy(item, graph.Image.Start + item.Offset);
        }
        // The CPU works in the host's own arrays.
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, kernel.Satellite.IsGpu ? graph.NodeCount : 0))
        {
            if (node.Kind != NodeKind.Pinned || FindPoll(node.Elements, field: null) is not { } poll) continue;
            long size = node.Elements.Count * node.Elements.Layout.HostSize;
            if (size > MostBytes || pinned.Count == MostPlaces) isBlind = true;
            else if (size > 0) pinned.Add(new(node.Elements, Layout.OfByte.Steps[0], 0, (int)size, poll.Position));
        }
    }

    /// <summary>For a launch that has its turn. Null if its kernel polls nothing that the graph has.</summary>
    internal static HostWatch? Open(Kernel kernel, Turn turn, ref HybLaunch launch)
    {
        HybEntryPoint* entry = kernel.Satellite.Manifest->EntryPoints + kernel.Index;
        if (entry->PollCount == 0) return null;
        var watch = new HostWatch(kernel, entry, turn);
        if (watch.copied.Count + watch.pinned.Count == 0) return null;
        if (!watch.spare.TryDequeue(out nint word))
            word = kernel.Satellite.IsGpu ? cuda.MallocHost(sizeof(int)) : (nint)NativeMemory.Alloc(sizeof(int));
        launch.Watch = watch.word = (int*)word;
        *watch.word = watch.isBlind || watch.copied.Count >= MostPlaces ? Blind : Unchanged;
        return watch;
    }

    /// <summary>Just ahead of the upload. Until then, another launch may still store in the pinned arrays.</summary>
    internal void Start()
    {
        lock (polls)
        {
            foreach (Place place in pinned) place.Sent = place.Bytes.ToArray();
            timer ??= new Timer(_ => Look(), null, PeriodMilliseconds, PeriodMilliseconds);
        }
    }

    /// <summary>
    /// Ahead of the write-back: a kernel that came to its end has missed a change too. The pinned arrays no longer
    /// tell, since they have the kernel's own stores by now.
    /// </summary>
    internal void Finish(ref HybFault fault)
    {
        if (fault.Kind == HybFaultKind.None && copied.Find(place => place.HasChanged) is { } missed)
            (fault.Kind, fault.Position) = (HybFaultKind.Polling, missed.Position);
    }

    public void Dispose()
    {
        timer?.Dispose();
        lock (polls)
        {
            spare.Enqueue((nint)word);
            word = null;
        }
    }

    void Look()
    {
        Predicate<Place> hasChanged = place => place.HasChanged;
        lock (polls)
        {
            if (word is null || *word == Changed) return;
            if (copied.Exists(hasChanged) || pinned.Exists(hasChanged)) Volatile.Write(ref *word, Changed);
            // Its store would come only at its turn, which is after this launch.
            else if (turn.AnyFollower(MayStore) || MayBlockHost) Volatile.Write(ref *word, Blind);
        }
    }

    // The launch holds the kernel's locks, and some thread has begun to wait for a lock since.
    bool MayBlockHost => turn.Uses.Locked.Count > 0 && Monitor.LockContentionCount != earlierContentions;

    bool MayStore(Turn other)
    {
        Predicate<Place> isWritten = place => Conflicts.MayWrite(other, place.Item, place.Step);
        return copied.Exists(isWritten) || pinned.Exists(isWritten);
    }

    Poll? FindPoll(in Item item, string? field)
    {
        foreach (Poll poll in polls)
        {
            bool hasElements = item.IsSequence && (poll.Element == HybType.None || poll.Element == item.Layout.TypeId);
            if (poll.Field is null ? hasElements : !item.IsSequence && poll.Field == field) return poll;
        }
        return null;
    }

    void AddCopy(in Item item, byte* image)
    {
        Layout layout = item.Layout;
        foreach (Step step in layout.Steps)
        {
            if (step.Kind == StepKind.ResidentData || FindPoll(item, step.Field) is not { } poll) continue;
            for (int index = 0; index < item.Count && copied.Count < MostPlaces; index++)
            {
                int size = step.Kind == StepKind.Bytes ? step.Size : 0;
                var place = new Place(item, step, index * layout.HostSize + step.Host, size, poll.Position);
                var sent = new ReadOnlySpan<byte>(image + index * layout.DeviceSize + step.Device, size);
                place.Sent = size > 0 ? sent.ToArray() : ClrMemory.Slot(ref place.Host);
                copied.Add(place);
            }
        }
    }
}
