using System;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Presents a launch's graph to the native runtime as buffers and relocations, and brings the results back.
/// </summary>
internal sealed unsafe class Transfer(Graph graph) : IDisposable
{
    // The one whose launch this thread is making.
    [ThreadStatic]
    static Transfer? sending;

    readonly NativeBlock buffers = new(), relocations = new();
    readonly Baseline baseline = new(graph);
    readonly Pins pins = new();
    long argumentsEnd;
    int firstNode, residentCount;
    bool isPlaced;
    ExceptionDispatchInfo? failure;
    HostWatch? watch;

    // Another thread may replace it in its ResidentStatics while this launch still uses it.
    ResidentMemory? residentImage;

    HybBuffer* Buffers => (HybBuffer*)buffers.Start;

    internal bool HasResidents => residentCount > 0;

    /// <summary>If so, the launch waits.</summary>
    internal bool HasHostBuffers => residentCount < firstNode + graph.NodeCount;

    internal void Unpin()
    {
        pins.Clear();
        (residentImage, failure, watch) = (null, null, null);
        if (isPlaced) sending = null;
    }

    public void Dispose()
    {
        buffers.Dispose();
        relocations.Dispose();
        baseline.Dispose();
    }

    /// <summary>
    /// The image holds the arguments up to <paramref name="argumentsEnd"/>; the rest of it, if any, is buffer 0.
    /// </summary>
    internal void Prepare(long argumentsEnd, ref HybLaunch launch)
    {
        (this.argumentsEnd, residentCount, isPlaced) = (argumentsEnd, 0, false);
        firstNode = graph.ImageSize > argumentsEnd ? 1 : 0;
        buffers.Resize((long)(firstNode + graph.NodeCount) * sizeof(HybBuffer));
        baseline.Reserve();
        if (firstNode > 0)
        {
            Buffers[0] = new HybBuffer
            {
                Host = graph.Image.Start + argumentsEnd,
                Size = graph.ImageSize - argumentsEnd,
                Flags = FlagsOf(isWritten: !baseline.IsEmpty) | HybBufferFlags.Private,
            };
        }
        for (int index = 0; index < graph.NodeCount; index++) Buffers[firstNode + index] = Describe(graph.Nodes[index]);

        launch.Arguments = graph.Image.Start;
        launch.Buffers = Buffers;
        launch.BufferCount = firstNode + graph.NodeCount;
        launch.RelocationCount = graph.LinkCount;
        launch.Relocations = ListRelocations();
    }

    /// <summary>Unless the launch is only recorded, this comes just before it is sent.</summary>
    internal void AwaitAddresses(ref HybLaunch launch, HostWatch? watch = null)
    {
        if (baseline.IsEmpty && !graph.HasUnplacedPointers && watch is null) return;
        (sending, this.watch) = (this, watch);
        launch.OnPlaced = &OnPlaced;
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

    /// <summary>After a launch that ran, to its end or to a fault.</summary>
    internal void Finish(WriteBack writeBack)
    {
        failure?.Throw();
        if (isPlaced) writeBack.Store(graph, baseline, graph.Image.Start);
        else NoteAddresses();
    }

    // The runtime has stored the links by now. An exception must not reach it.
    [UnmanagedCallersOnly]
    static void OnPlaced()
    {
        Transfer transfer = sending!;
        try
        {
            transfer.Place();
        }
        catch (Exception error)
        {
            transfer.failure = ExceptionDispatchInfo.Capture(error);
        }
    }

    void Place()
    {
        // A launch that starts again may be placed elsewhere, and its links may then look like the old pointers.
        if (isPlaced) baseline.Take(graph.ImageAddress, Graph.Unplaced);
        NoteAddresses();
        if (isPlaced) graph.StoreLinks();
        baseline.Take(Graph.Unplaced, graph.ImageAddress);
        isPlaced = true;
        watch?.Start();
    }

    void NoteAddresses()
    {
        graph.ImageAddress = firstNode > 0 ? Buffers[0].Address - argumentsEnd : 0;
        for (int index = 0; index < graph.NodeCount; index++)
            graph.Nodes[index].Address = Buffers[firstNode + index].Address;
    }

    static HybBufferFlags FlagsOf(bool isWritten) =>
        isWritten ? HybBufferFlags.Upload | HybBufferFlags.Download | HybBufferFlags.Written : HybBufferFlags.Upload;

    HybBuffer Describe(in Node node)
    {
        if (node.Kind != NodeKind.Pinned)
        {
            residentCount++;
            bool isWritten = node.IsWritten && node.Kind != NodeKind.ResidentObject;
            return new HybBuffer { Resident = node.Resident, Flags = isWritten ? HybBufferFlags.Written : 0 };
        }
        Item elements = node.Elements;
        if (elements.Kind == ItemKind.Elements) pins.Add(Unsafe.As<Array>(node.Owner));
        long size = elements.Count * node.Layout!.HostSize;
        void* host = Unsafe.AsPointer(ref elements.Host);
        return new HybBuffer { Host = host, Size = size, Flags = FlagsOf(node.IsWritten) };
    }

    HybRelocation* ListRelocations()
    {
        relocations.Resize((long)graph.LinkCount * sizeof(HybRelocation));
        var next = (HybRelocation*)relocations.Start;
        foreach (Link link in graph.Links.AsSpan(0, graph.LinkCount))
        {
            bool inArguments = link.Place < argumentsEnd;
            *next++ = new HybRelocation
            {
                Place = inArguments ? HybRelocation.InArguments : 0,
                PlaceOffset = inArguments ? link.Place : link.Place - argumentsEnd,
                Target = link.Target == Link.Image ? 0 : firstNode + link.Target,
                TargetOffset = link.Target == Link.Image ? link.Delta - argumentsEnd : link.Delta,
            };
        }
        return (HybRelocation*)relocations.Start;
    }
}
