namespace Hybridizer.Runtime.CUDAImports;

// How a launch's graph leads into graphs that are kept on the device.
internal sealed partial class Graph
{
    bool TryVisitKept(object value, bool asSequence, out int index)
    {
        for (int which = 0; which < kept.Length; which++)
        {
            Graph other = kept[which].Graph;
            IdentityMap known = asSequence ? other.sequences : other.objects;
            if (!known.TryGetValue(value, out int found) || !other.Nodes[found].IsInImage) continue;
            if (other.satellite != satellite) throw Refusal("it is kept resident for the kernels of another satellite");
            ref Node inner = ref other.Nodes[found];
            var node = new Node { Kind = NodeKind.Kept, Owner = value, Layout = inner.Layout, Offset = inner.Offset };
            index = Add(node with { Buffer = which });
            return true;
        }
        index = Absent;
        return false;
    }

    // The resident arrays inside a kept graph still track which side is newer, so every launch must list them.
    void LinkResidentsOfKept(ResidentMemory memory)
    {
        foreach (KeptGraph other in kept)
        {
            if (other.Memory != memory) continue;
            foreach (IResidentOwner resident in other.Residents) AddLink(Link.Nowhere, VisitObject(resident));
        }
    }

    internal bool Writes(ResidentMemory memory) =>
        sequences.TryGetValue(memory, out int index) && Nodes[index].Direction.Has(Direction.Written);

    /// <summary>Whether this graph holds a copy of the object's fields or the array's elements.</summary>
    internal bool Holds(object value) =>
        (objects.TryGetValue(value, out int index) || sequences.TryGetValue(value, out index))
            && Nodes[index].IsInImage;
}
