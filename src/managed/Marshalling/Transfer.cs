using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Presents a launch's graph to the native runtime as buffers and relocations, and brings the results back.
/// </summary>
internal sealed unsafe class Transfer : IDisposable
{
    readonly NativeBlock buffers = new(), relocations = new(), addresses = new(), before = new();
    readonly List<GCHandle> pins = [];
    bool imageComesBack, imageHasWrittenArray;
    int residentCount;

    // Another thread may replace it in its ResidentStatics while this launch still uses it.
    ResidentMemory? residentImage;

    HybBuffer* Buffers => (HybBuffer*)buffers.Start;

    internal bool HasResidents => residentCount > 0;

    /// <summary>If so, the launch waits.</summary>
    internal bool HasHostBuffers => residentCount < BufferCount;

    int BufferCount => (int)(buffers.Size / sizeof(HybBuffer));

    void* Pin(object value)
    {
        pins.Add(GCHandle.Alloc(value, GCHandleType.Pinned));
        return (void*)pins[^1].AddrOfPinnedObject();
    }

    internal void Unpin()
    {
        foreach (GCHandle pin in pins) pin.Free();
        pins.Clear();
        residentImage = null;
    }

    public void Dispose()
    {
        buffers.Dispose();
        relocations.Dispose();
        addresses.Dispose();
        before.Dispose();
    }

    /// <summary>
    /// The image holds the arguments up to <paramref name="argumentsEnd"/>; the rest of it is buffer 0.
    /// </summary>
    internal void Prepare(Graph graph, long argumentsEnd, ref HybLaunch launch)
    {
        NativeBlock image = graph.Image;
        buffers.Resize(0);
        imageComesBack = imageHasWrittenArray = false;
        residentCount = 0;
        long size = image.Size - argumentsEnd;
        if (size > 0)
            AddBuffer(new HybBuffer { Host = image.Start + argumentsEnd, Size = size, Flags = HybBufferFlags.Upload });

        foreach (ref Node node in graph.Nodes.AsSpan(0, graph.NodeCount)) Place(ref node, image);
        foreach (ref Node node in graph.Nodes.AsSpan(0, graph.NodeCount))
        {
            if (node.Kind == NodeKind.Kept) node.Buffer = graph.Nodes[graph.Links[node.FirstLink].Target].Buffer;
        }
        // Even if it does not come back, a copy in constant memory would go stale.
        if (imageHasWrittenArray) Buffers[0].Flags |= HybBufferFlags.Written;
        if (imageComesBack)
        {
            Buffers[0].Flags |= HybBufferFlags.Download | HybBufferFlags.Written;
            before.Resize(image.Size);
            NativeMemory.Copy(image.Start, before.Start, (nuint)image.Size);
        }

        launch.Arguments = image.Start;
        launch.Buffers = Buffers;
        launch.BufferCount = BufferCount;
        launch.RelocationCount = Relocate(graph, argumentsEnd);
        launch.Relocations = (HybRelocation*)relocations.Start;
    }

    /// <summary>After <see cref="Prepare"/>: buffer 0 is on the device already, with its pointers filled in.</summary>
    internal void ReplaceImage(ResidentMemory image, ref HybLaunch launch)
    {
        residentImage = image;
        Buffers[0] = new HybBuffer { Resident = residentImage.Native };
        residentCount++;
        long count = 0;
        for (long index = 0; index < launch.RelocationCount; index++)
        {
            if (launch.Relocations[index].Place == HybRelocation.InArguments)
                launch.Relocations[count++] = launch.Relocations[index];
        }
        launch.RelocationCount = count;
    }

    void Place(ref Node node, NativeBlock image)
    {
        HybBufferFlags written = node.Direction.Has(Direction.Written) ? HybBufferFlags.Written : HybBufferFlags.None;
        switch (node.Kind)
        {
            case NodeKind.Pinned:
                HybBufferFlags flags =
                    written | (WriteBack.StartsAsZeros(node) ? HybBufferFlags.Zero : HybBufferFlags.Upload);
                if (node.ComesBack) flags |= HybBufferFlags.Download;
                void* host = node.Owner is null ? node.Pointer : Pin(node.Owner);
                node.Buffer = AddBuffer(new HybBuffer { Host = host, Size = node.HostBytes, Flags = flags });
                break;
            case NodeKind.Resident:
                node.Buffer = AddBuffer(new HybBuffer { Resident = (HybResident*)node.Pointer, Flags = written });
                break;
            case NodeKind.ResidentObject:
                node.Buffer = AddBuffer(new HybBuffer { Resident = (HybResident*)node.Pointer });
                break;
            default:
                if (WriteBack.StartsAsZeros(node))
                    NativeMemory.Clear(image.Start + node.Offset, (nuint)(node.Count * node.Layout!.DeviceSize));
                imageComesBack |= WriteBack.IsNeeded(node);
                imageHasWrittenArray |= node.Owner is Array && node.Direction.Has(Direction.Written);
                break;
        }
    }

    int AddBuffer(in HybBuffer buffer)
    {
        int index = BufferCount;
        buffers.Resize(buffers.Size + sizeof(HybBuffer));
        Buffers[index] = buffer;
        if (buffer.Resident is not null) residentCount++;
        return index;
    }

    long Relocate(Graph graph, long argumentsEnd)
    {
        relocations.Resize((long)graph.LinkCount * sizeof(HybRelocation));
        var next = (HybRelocation*)relocations.Start;
        foreach (Link link in graph.Links.AsSpan(0, graph.LinkCount))
        {
            if (link.Place == Link.Nowhere) continue;
            ref Node target = ref graph.Nodes[link.Target];
            bool inArguments = link.Place < argumentsEnd;
            *next++ = new HybRelocation
            {
                Place = inArguments ? HybRelocation.InArguments : 0,
                PlaceOffset = inArguments ? link.Place : link.Place - argumentsEnd,
                Target = target.Buffer,
                TargetOffset = OffsetInBuffer(target, argumentsEnd) + link.Delta,
            };
        }
        return next - (HybRelocation*)relocations.Start;
    }

    static long OffsetInBuffer(in Node node, long argumentsEnd) =>
        node.IsInImage ? node.Offset - argumentsEnd : node.Offset;

    /// <summary>After a launch that succeeded.</summary>
    internal void Finish(Graph graph, long argumentsEnd, bool allocates)
    {
        if (!imageComesBack) return;
        addresses.Resize((long)graph.NodeCount * sizeof(long));
        long* seen = (long*)addresses.Start;
        for (int index = 0; index < graph.NodeCount; index++)
            seen[index] = Buffers[graph.Nodes[index].Buffer].Address + OffsetInBuffer(graph.Nodes[index], argumentsEnd);
        StorePointers(graph, seen, before.Start);
        var writeBack = new WriteBack(graph, seen, before.Start, graph.Image.Start);
        if (allocates) writeBack.RefuseNewObjects();
        writeBack.Run();
    }

    /// <summary>Does to a copy of the image what relocation does.</summary>
    internal static void StorePointers(Graph graph, long* addresses, byte* image)
    {
        foreach (Link link in graph.Links.AsSpan(0, graph.LinkCount))
        {
            if (link.Place != Link.Nowhere) *(long*)(image + link.Place) = addresses[link.Target] + link.Delta;
        }
    }
}
