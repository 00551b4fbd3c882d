using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// One upload of an array or object graph: its image, with the pointers filled in, in a resident buffer.
/// </summary>
internal sealed unsafe class KeptGraph : IDisposable
{
    readonly NativeBlock addresses = new();

    // The types of the references in it that kernels may assign.
    readonly HashSet<Type> assignable = [];

    internal KeptGraph(Satellite satellite, object root)
    {
        Graph.Begin(satellite, "KeepResident", [], packsArrays: true);
        Graph.Origin = $"a {root.GetType()}";
        int argument = Graph.BeginRoot(Direction.All);
        Graph.AddLink(Link.Nowhere, VisitRoot(satellite, root));
        Graph.EndRoot(argument);
        Graph.Complete();

        Memory = new ResidentMemory(typeof(byte), Graph.Image.Size, Graph.Image.Size);
        Survey(satellite);
        Transfer.StorePointers(Graph, Addresses, Graph.Image.Start);
        NativeMemory.Copy(Graph.Image.Start, Memory.ForWriting(), (nuint)Graph.Image.Size);
    }

    /// <summary>Called after a launch that may have written, with <see cref="CouldPointInto"/> of it.</summary>
    internal required Action<bool> NoteWrite { get; init; }

    /// <summary>Its pointers hold on this GPU alone.</summary>
    internal int Device { get; } = DeviceScope.Current;

    internal Graph Graph { get; } = new();

    internal ResidentMemory Memory { get; }

    internal List<IResidentOwner> Residents { get; } = [];

    /// <summary>Where kernels see each node.</summary>
    internal long* Addresses => (long*)addresses.Start;

    /// <summary>A launch may have written to it since the last <see cref="StoreIntoHost"/>.</summary>
    internal bool IsChanged { get; set; }

    /// <summary>
    /// Two copies of one object would part. Strings cannot change, and resident arrays are not copied.
    /// </summary>
    internal bool SharesDataWith(KeptGraph other)
    {
        foreach (ref readonly Node node in Graph.Nodes.AsSpan(0, Graph.NodeCount))
        {
            if (node is { Owner: { } owner, Layout.IsWritten: true } && node.Count > 0 && other.Graph.Holds(owner))
                return true;
        }
        return false;
    }

    int VisitRoot(Satellite satellite, object root)
    {
        if (root is not Array array) return Graph.VisitObject(root);
        DeviceType type = satellite.Types.Find(array.GetType())
            ?? throw Graph.Refusal("no kernel of the satellite uses this type");
        return Graph.VisitArray(array, type.Element.Value);
    }

    void Survey(Satellite satellite)
    {
        long image = ResidentMemory.AddressFor(satellite, Memory.Native);
        addresses.Resize((long)Graph.NodeCount * sizeof(long));
        var layouts = new HashSet<Layout>();
        for (int index = 0; index < Graph.NodeCount; index++)
        {
            ref Node node = ref Graph.Nodes[index];
            Addresses[index] = node.IsInImage
                ? image + node.Offset
                : ResidentMemory.AddressFor(satellite, (HybResident*)node.Pointer);
            if (node.Owner is IResidentOwner resident) Residents.Add(resident);
            if (node.Layout is null || !layouts.Add(node.Layout)) continue;
            foreach (Step step in node.Layout.Steps)
            {
                if (step is { Written: true, Kind: not StepKind.Type, Type: { } type })
                    assignable.Add(step.Kind == StepKind.Delegate ? typeof(object) : type.Type);
            }
        }
    }

    /// <summary>
    /// Whether a kernel could store in this graph a pointer to something that lasts only for its launch.
    /// </summary>
    internal bool CouldPointInto(Graph launch, bool allocates)
    {
        if (allocates && assignable.Count > 0) return true;
        foreach (Type type in assignable)
        {
            foreach (ref readonly Node node in launch.Nodes.AsSpan(0, launch.NodeCount))
            {
                if (node.Kind is NodeKind.Static or NodeKind.Resident || !type.IsInstanceOfType(node.Owner)) continue;
                if (node.Owner is IResidentOwner resident ? !Residents.Contains(resident) : !Graph.Holds(node.Owner))
                    return true;
            }
        }
        return false;
    }

    internal void StoreIntoHost()
    {
        if (!IsChanged) return;
        byte* now = Memory.ForReading();
        IsChanged = false;
        new WriteBack(Graph, Addresses, Graph.Image.Start, now).Run();
        NativeMemory.Copy(now, Graph.Image.Start, (nuint)Graph.Image.Size);
    }

    public void Dispose()
    {
        Memory.Dispose();
        Graph.Dispose();
        addresses.Dispose();
    }
}
