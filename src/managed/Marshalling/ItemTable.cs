using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Numbers items, and finds them by the identity of their owners. It goes by the hash code that the CLR keeps in an
/// object's header, which the collector's moves do not change. Threads may find and claim at once, but not while it
/// grows. A slot of its open-addressed index has the number plus one, under as many bits of the hash as fit.
/// </summary>
internal sealed unsafe class ItemTable
{
    internal const int Absent = -1, SegmentSize = 1 << SegmentBits;

    const int SegmentBits = 12, FirstCapacity = 16, MostItems = 1 << 30;

    // Fewer are not worth waking other threads for.
    const int SharedSegments = 16;

    readonly NativeBlock index = new();

    // Made once, since a launch must not allocate.
    readonly Action<int> clearSegment, clearSlots, indexSegment;

    Item[][] segments = [new Item[SegmentSize]];
    uint* slots;
    uint slotCount, numberMask;
    int capacity, numberBits, lastReserved;

    internal ItemTable()
    {
        (clearSegment, clearSlots, indexSegment) = (ClearSegment, ClearSlots, IndexSegment);
        Rebuild(FirstCapacity);
    }

    /// <summary>The numbers that were handed out. Those that went unused have no owner.</summary>
    internal int Reserved { get; private set; }

    internal ref Item this[int number]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => ref segments[number >> SegmentBits][number & (SegmentSize - 1)];
    }

    /// <summary>The CLR's code has only 26 bits, so the class adds some.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static uint Hash(object owner) =>
        ((uint)RuntimeHelpers.GetHashCode(owner) + (uint)ClassOf(owner) * 0x85EBCA6B) * 2654435769;

    /// <summary>The word ahead of an object's fields, which stands for its class. It is quicker than GetType.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static nint ClassOf(object value) =>
        Unsafe.Add(ref Unsafe.As<byte, nint>(ref ClrMemory.Fields(value)), -1);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal uint* FirstSlot(uint hash) => slots + ((ulong)hash * slotCount >> 32);

    internal int Find(object owner, bool isSequence) => Find(owner, isSequence, Hash(owner), out _);

    /// <summary>If it is absent, <paramref name="slot"/> is the one to claim.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Find(object owner, bool isSequence, uint hash, out uint* slot)
    {
        for (uint* at = FirstSlot(hash); ; at = at + 1 == slots + slotCount ? slots : at + 1)
        {
            uint found = Volatile.Read(ref *at);
            slot = at;
            if (found == 0) return Absent;
            if ((found & ~numberMask) != hash << numberBits) continue;
            int number = (int)(found & numberMask) - 1;
            ref Item item = ref this[number];
            if (item.Owner == owner && item.IsSequence == isSequence) return number;
        }
    }

    /// <summary>False if another thread has taken the slot, perhaps for the same owner.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal bool TryClaim(uint* slot, uint hash, int number, Item item, bool isShared)
    {
        ref Item place = ref this[number];
        place = item;
        if (!isShared) *slot = Encode(hash, number);
        else if (Interlocked.CompareExchange(ref *slot, Encode(hash, number), 0) != 0)
        {
            place = default;
            return false;
        }
        return true;
    }

    /// <summary>Hands out a segment, or part of the first. False if the table must grow for it.</summary>
    internal bool TryReserve(out int first, out int end)
    {
        (first, end) = (Reserved, Reserved + Math.Clamp(Reserved, FirstCapacity, SegmentSize));
        if (end > capacity) return false;
        Reserved = end;
        return true;
    }

    /// <summary>Apart from <see cref="TryReserve"/>, so that other threads need not wait for it.</summary>
    internal void Allocate(int first) => segments[first >> SegmentBits] ??= new Item[SegmentSize];

    internal void MakeRoom(long count)
    {
        if (Reserved + count <= capacity) return;
        // A large graph is mostly as large as the one before.
        long likely = Reserved + count > SegmentSize ? lastReserved + lastReserved / 8 : 0;
        long wanted = Math.Max(Math.Max(Reserved + count, likely), 2L * capacity);
        if (capacity == MostItems && Reserved + SegmentSize > MostItems)
            throw new NotSupportedException($"A launch can reach at most {MostItems} objects and arrays.");
        Rebuild((int)Math.Min(wanted, MostItems));
    }

    /// <summary>Lets go of the host's objects.</summary>
    internal void Clear()
    {
        if (Reserved == 0) return;
        if (Reserved <= SegmentSize) segments[0].AsSpan(0, Reserved).Clear();
        else ForEachSegment(Reserved, clearSegment);
        (lastReserved, Reserved) = (Reserved, 0);
        if (capacity == FirstCapacity) Unsafe.InitBlock(slots, 0, FirstCapacity * 3 / 2 * sizeof(uint));
        else Rebuild(FirstCapacity);
    }

    internal void Free() => index.Dispose();

    uint Encode(uint hash, int number) => hash << numberBits | (uint)(number + 1);

    void Rebuild(int newCapacity)
    {
        (capacity, slotCount) = (newCapacity, (uint)(newCapacity + newCapacity / 2));
        numberBits = BitOperations.Log2((uint)capacity) + 1;
        numberMask = (1u << numberBits) - 1;
        index.Resize(0);
        index.Resize((long)slotCount * sizeof(uint));
        slots = (uint*)index.Start;
        if (capacity <= SegmentSize)
        {
            NativeMemory.Clear(slots, (nuint)index.Size);
            if (Reserved > 0) IndexSegment(0);
            return;
        }
        if (segments.Length <= capacity >> SegmentBits) Array.Resize(ref segments, (capacity >> SegmentBits) + 1);
        ForEachSegment(slotCount, clearSlots);
        ForEachSegment(Reserved, indexSegment);
    }

    static void ForEachSegment(long count, Action<int> action)
    {
        int end = (int)((count + SegmentSize - 1) >> SegmentBits);
        if (end >= SharedSegments) SharedLoop.Run(end, action);
        else for (int segment = 0; segment < end; segment++) action(segment);
    }

    void ClearSegment(int segment) => segments[segment].AsSpan().Clear();

    void ClearSlots(int segment)
    {
        long first = (long)segment << SegmentBits;
        NativeMemory.Clear(slots + first, (nuint)Math.Min(SegmentSize, slotCount - first) * sizeof(uint));
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    void IndexSegment(int segment)
    {
        int first = segment << SegmentBits, count = Math.Min(SegmentSize, Reserved - first);
        Item[] items = segments[segment];
        // A claim waits for memory, so all slots are asked for first.
        foreach (Item item in items.AsSpan(0, count))
        {
            if (item.Owner is not null) Prefetch.Line(FirstSlot(Hash(item.Owner)));
        }
        for (int at = 0; at < count; at++)
        {
            if (items[at].Owner is not { } owner) continue;
            uint hash = Hash(owner);
            uint* slot = FirstSlot(hash);
            while (*slot != 0 || Interlocked.CompareExchange(ref *slot, Encode(hash, first + at), 0) != 0)
                slot = slot + 1 == slots + slotCount ? slots : slot + 1;
        }
    }
}
