using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

// DevicePointer. Arrays may be given each other's, as when a program swaps two buffers, or memory of the cuda class.
internal sealed unsafe partial class ResidentMemory
{
    // Those whose DevicePointer has been used, with the device buffers of their own that they gave out.
    static readonly ConditionalWeakTable<ResidentMemory, List<nint>> Exposed = [];

    // Those that this thread has lately converted to read-only spans, as it does for the arguments of a launch.
    const int MostConverted = 16;

    [ThreadStatic]
    static WeakReference<ResidentMemory>?[]? converted;

    [ThreadStatic]
    static int nextConverted;

    WeakReference<ResidentMemory>? weakSelf;

    nint adopted, lastGiven;

    // The array that owns what this one has adopted. One that has lent its memory leaves it to its finaliser to free.
    ResidentMemory? lender;
    bool hasLent;

    internal nint DevicePointer
    {
        get
        {
            deviceIsExposed = true;
            Check(hyb_resident_use_device(Native));
            nint address = KeepingAlive((nint)Native->Device);
            if (address == adopted || address == lastGiven) return address;
            lock (Exposed)
            {
                List<nint> given = Exposed.GetOrCreateValue(this);
                if (!given.Contains(address)) given.Add(address);
            }
            return lastGiven = address;
        }
        set
        {
            deviceIsExposed = true;
            ResidentMemory? owner = OwnerOf(value);
            if (owner is not null && owner != this) owner.hasLent = true;
            hyb_resident_adopt_device(Native, value);
            (adopted, lender) = (value, owner);
            Exposed.GetOrCreateValue(this);
        }
    }

    /// <summary>The array whose device buffer holds the address, if it has given that out.</summary>
    internal static ResidentMemory? OwnerOf(nint address)
    {
        lock (Exposed)
        {
            foreach (var (memory, given) in Exposed)
            {
                bool isFreed = memory.IsDisposed && !memory.hasLent;
                if (!isFreed && given.Exists(start => Holds(start, memory.size, address))) return memory;
            }
        }
        return null;
    }

    internal void NoteConversion()
    {
        (converted ??= new WeakReference<ResidentMemory>?[MostConverted])[nextConverted] = weakSelf ??= new(this);
        nextConverted = (nextConverted + 1) % MostConverted;
    }

    /// <summary>Of those, the one whose host side holds the range.</summary>
    internal static ResidentMemory? FindConverted(byte* start, byte* end)
    {
        foreach (WeakReference<ResidentMemory>? each in converted.AsSpan())
        {
            if (each is not null && each.TryGetTarget(out ResidentMemory? memory) && !memory.IsDisposed
                && start >= memory.native->Host && end <= memory.native->Host + memory.size) return memory;
        }
        return null;
    }

    /// <summary>Before memory is freed, arrays that have adopted it take their elements out of it.</summary>
    internal static void Vacate(nint start, long size)
    {
        foreach (var (memory, _) in Exposed)
        {
            if (memory.IsDisposed || !Holds(start, size, memory.adopted)) continue;
            memory.CheckCall(hyb_resident_write_host(memory.native, isForSpan: 0));
            memory.DevicePointer = 0;
        }
    }

    static bool Holds(nint start, long size, nint address) => address >= start && address - start < Math.Max(size, 1);
}
