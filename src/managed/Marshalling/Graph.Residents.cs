namespace Hybridizer.Runtime.CUDAImports;

internal sealed unsafe partial class Graph
{
    /// <summary>
    /// A read-only span that a resident array has converted to stands for that array, so it needs no upload. A span
    /// that is written cannot, since its holder must see the results.
    /// </summary>
    bool TryPointIntoResident(View view)
    {
        if (view.IsWritten || !view.Element.IsBlittable
            || ResidentMemory.FindConverted(view.Start, view.End) is not { } memory) return false;
        HybResident* resident = memory.Native;
        foreach (View other in Views)
        {
            if (other.IsWritten && other.Start < resident->Host + resident->Size && other.End > resident->Host)
                return false;
        }
        walkers[0].Follow(memory, PendingReference.Nowhere, Layout.OfByte);
        Walk();
        (view.Holder, view.IsCopied) = (Items.Find(memory, isSequence: true), false);
        AddLink(view.Place, Items[view.Holder].Node, view.Start - resident->Host);
        return true;
    }
}
