using System;
using System.Collections.Concurrent;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// An entry point's block of readonly statics, kept on each GPU so that launches need not upload it.
/// </summary>
internal sealed unsafe class ResidentStatics(Satellite satellite)
{
    readonly ConcurrentDictionary<int, ResidentMemory> byDevice = new();

    /// <summary>
    /// The block for this launch; null if the image holds more than the statics, or they lead to memory that lasts only
    /// for the launch. Then something is uploaded anyway.
    /// </summary>
    internal ResidentMemory? Find(Graph graph, long argumentsEnd)
    {
        int size = satellite.Manifest->StaticsSize;
        if (graph.ImageSize != argumentsEnd + size) return null;
        foreach (Link link in graph.Links.AsSpan(0, graph.LinkCount))
        {
            if (link.Place < argumentsEnd) continue;
            ref Node target = ref graph.Nodes[link.Target];
            if (target.Kind != NodeKind.ResidentObject) return null;
            *(long*)(graph.Image.Start + link.Place) =
                ResidentMemory.AddressFor(satellite, target.DeviceObject);
        }

        // A static constructor may launch, and then assign a readonly field again.
        var values = new ReadOnlySpan<byte>(graph.Image.Start + argumentsEnd, size);
        int device = DeviceScope.Current;
        if (byDevice.TryGetValue(device, out ResidentMemory? block)
            && values.SequenceEqual(new ReadOnlySpan<byte>(block.Native->Host, size)))
            return block;
        block = new ResidentMemory(typeof(byte), size, size);
        values.CopyTo(new Span<byte>(block.ForWriting(), size));
        return byDevice[device] = block;
    }
}
