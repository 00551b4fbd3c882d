using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

// Between the graph and the addresses at which kernels see it.
internal sealed unsafe partial class Graph
{
    /// <summary>The runs in the order of the image, and the owners of nodes.</summary>
    sealed record AddressIndex(long[] Starts, Run[] Runs, Dictionary<long, object> Nodes);

    volatile AddressIndex? addresses;

    /// <summary>Where kernels would see the first byte of the image, once that is known.</summary>
    internal long ImageAddress { get; set; }

    /// <summary>Does to the image what the runtime does with relocations.</summary>
    internal void StoreLinks()
    {
        foreach (Link link in Links.AsSpan(0, LinkCount))
        {
            long target = link.Target == Link.Image ? ImageAddress : Nodes[link.Target].Address;
            Unsafe.WriteUnaligned(Image.Start + link.Place, target + link.Delta);
        }
    }

    /// <summary>The host's object or array that kernels saw at an address, or null. Any thread may ask.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal object? FindSent(long address)
    {
        AddressIndex index = addresses ?? IndexAddresses();
        long offset = address - ImageAddress;
        if (offset < RootsEnd || offset >= ImageSize) return index.Nodes.GetValueOrDefault(address);
        int found = Array.BinarySearch(index.Starts, offset);
        if (found == ~0) return null;
        ref Run run = ref index.Runs[found >= 0 ? found : ~found - 1];
        for (int low = run.First, high = run.End; low < high;)
        {
            int middle = low + (high - low) / 2, number = middle;
            while (number < high && Items[number].IsNode) number++;
            if (number == high || Items[number].Offset > offset) high = middle;
            else if (Items[number].Offset < offset) low = number + 1;
            else return Items[number].Kind == ItemKind.View ? null : Items[number].Owner;
        }
        return null;
    }

    void ClearAddresses() => addresses = null;

    AddressIndex IndexAddresses()
    {
        lock (gate)
        {
            if (addresses is not null) return addresses;
            Run[] runs = Array.FindAll(Runs[..RunCount], run => run.From == 0);
            long[] starts = Array.ConvertAll(runs, run => run.Start);
            Array.Sort(starts, runs);
            Dictionary<long, object> nodes = [];
            foreach (ref readonly Node node in Nodes.AsSpan(0, NodeCount))
            {
                if (node.Owner is Array or IResidentOwner) nodes[node.Address] = node.Owner;
            }
            return addresses = new AddressIndex(starts, runs, nodes);
        }
    }
}
