using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A copy of a footprint's memory at one moment.</summary>
internal sealed unsafe class Snapshot : IDisposable
{
    readonly Footprint footprint;
    readonly NativeBlock bytes = new();

    // Apart from the bytes, where the collector would not see them.
    readonly object?[] references;
    readonly ResidentArrayStatus[] statuses;

    internal Snapshot(Footprint footprint)
    {
        this.footprint = footprint;
        footprint.Residents.ForEach(Download);
        statuses = [.. footprint.Residents.ConvertAll(memory => memory.Status)];
        bytes.Resize(footprint.Bytes);
        references = new object?[footprint.References];
        foreach (Region region in footprint.Regions)
        {
            ClrMemory.Copy(ref bytes.Start[region.FirstByte], ref region.Start, region.Bytes);
            long next = region.FirstReference;
            foreach (Leaf leaf in region.Anatomy.References)
            {
                for (long index = 0; index < region.Count; index++)
                    references[next++] = ClrMemory.Slot(ref new Place(region, index, leaf).Now);
            }
        }
    }

    internal ref byte BytesAt(Place place) => ref bytes.Start[place.Region.FirstByte + place.Offset];

    internal object? ReferenceAt(Place place)
    {
        Region region = place.Region;
        int leaf = region.Anatomy.References.Length == 1 ? 0 : Array.IndexOf(region.Anatomy.References, place.Leaf);
        return references[region.FirstReference + leaf * region.Count + place.Index];
    }

    /// <summary>Whether the region is the same now, by a quick test that may say no in error.</summary>
    internal bool Matches(Region region)
    {
        const int Chunk = 1 << 30;
        for (long done = 0; done < region.Bytes; done += Chunk)
        {
            int size = (int)Math.Min(Chunk, region.Bytes - done);
            if (!AreSame(ref bytes.Start[region.FirstByte + done], ref Unsafe.Add(ref region.Start, (nint)done), size))
                return false;
        }
        return region.Anatomy.References.Length == 0;
    }

    internal bool Matches(Place place) => place.Leaf.IsReference
        ? ReferenceEquals(ReferenceAt(place), ClrMemory.Slot(ref place.Now))
        : AreSame(ref BytesAt(place), ref place.Now, place.Leaf.Size);

    /// <summary>Writes only what differs: the rest may be read-only, or another thread's.</summary>
    internal void Restore()
    {
        foreach (Region region in footprint.Regions)
        {
            if (Matches(region)) continue;
            if (region is { HasIndex: true, Anatomy.References: [] })
                ClrMemory.Copy(ref region.Start, ref bytes.Start[region.FirstByte], region.Bytes);
            else
                RestoreLeaves(region);
        }
        for (int index = 0; index < statuses.Length; index++) Upload(footprint.Residents[index], statuses[index]);
    }

    public void Dispose() => bytes.Dispose();

    internal static bool AreSame(ref byte first, ref byte second, int size) =>
        MemoryMarshal.CreateReadOnlySpan(ref first, size)
            .SequenceEqual(MemoryMarshal.CreateReadOnlySpan(ref second, size));

    /// <summary>Brings the host's side up to date, and leaves the status that the program would have seen.</summary>
    internal static void Download(ResidentMemory memory)
    {
        ResidentArrayStatus status = memory.Status;
        if (status != ResidentArrayStatus.DeviceNeedsRefresh) memory.RefreshHost();
        memory.Status = status;
    }

    static void Upload(ResidentMemory memory, ResidentArrayStatus status)
    {
        memory.Status = ResidentArrayStatus.DeviceNeedsRefresh;
        if (memory.Native->Device is not null) memory.RefreshDevice();
        memory.Status = status;
    }

    void RestoreLeaves(Region region)
    {
        foreach (Leaf leaf in region.Anatomy.Leaves)
        {
            for (long index = 0; index < region.Count; index++)
            {
                var place = new Place(region, index, leaf);
                if (Matches(place)) continue;
                if (leaf.IsReference) ClrMemory.Slot(ref place.Now) = ReferenceAt(place);
                else ClrMemory.Copy(ref place.Now, ref BytesAt(place), leaf.Size);
            }
        }
    }
}
