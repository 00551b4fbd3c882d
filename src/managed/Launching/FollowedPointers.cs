using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Shows the runtime the objects, elements and statics of a launch on a GPU, so that it can refuse a pointer to host
/// memory that the kernel follows. It checks the arguments by itself.
/// </summary>
internal sealed unsafe class FollowedPointers(Satellite satellite, int entryPoint, bool areInMemory)
{
    readonly ConditionalWeakTable<KeptGraph, object> checkedGraphs = [];

    /// <summary>False if all are parameters.</summary>
    internal bool AreInMemory => areInMemory;

    /// <summary>Null unless it is a kernel for a GPU that follows some.</summary>
    internal static FollowedPointers? Of(Satellite satellite, int entryPoint)
    {
        HybEntryPoint* entry = satellite.Manifest->EntryPoints + entryPoint;
        bool hasAny = false, areInMemory = false;
        foreach (HybWrite write in new ReadOnlySpan<HybWrite>(entry->Writes, satellite.IsGpu ? entry->WriteCount : 0))
        {
            string root = write.Root.ToString();
            hasAny |= root.StartsWith('*');
            areInMemory |= root is "*";
        }
        return hasAny ? new FollowedPointers(satellite, entryPoint, areInMemory) : null;
    }

    internal void Check(Kernel kernel, Graph graph)
    {
        if (!areInMemory) return;
        foreach (KernelStatic field in kernel.Statics)
        {
            byte* value = graph.Image.Start + kernel.ArgumentsEnd + field.Offset;
            int type = satellite.Manifest->Statics[field.Index].Type;
            Check(new HybValues { Kind = HybValuesKind.Static, Type = type, Field = field.Index, First = value },
                field.Origin);
        }
        CheckNodes(graph, origin: null);
    }

    void CheckNodes(Graph graph, string? origin)
    {
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, graph.NodeCount))
        {
            if (node.Kind == NodeKind.Kept) CheckKept(graph.Kept[node.Buffer], node.Origin);
            else if (node.Kind == NodeKind.Resident) CheckResident((ResidentMemory)node.Owner!, origin ?? node.Origin);
            else if (node.Kind == NodeKind.Object || (node.IsSequence && !WriteBack.StartsAsZeros(node)))
                CheckNode(node, graph.Image.Start + node.Offset, origin ?? node.Origin);
        }
    }

    void CheckNode(in Node node, byte* image, string origin)
    {
        HybValuesKind kind = node.Kind == NodeKind.Object ? HybValuesKind.Object : HybValuesKind.Elements;
        fixed (byte* host = &node.Host)
        {
            byte* first = node.IsInImage ? image : host;
            Check(new HybValues { Kind = kind, Type = node.Layout!.TypeId, Count = node.Count, First = first }, origin);
        }
    }

    void CheckKept(KeptGraph kept, string origin)
    {
        if (checkedGraphs.TryGetValue(kept, out _)) return;
        CheckNodes(kept.Graph, origin);
        checkedGraphs.AddOrUpdate(kept, this);
    }

    // Only what is about to be uploaded is looked at, so that a launch on resident data stays quick.
    void CheckResident(ResidentMemory memory, string origin)
    {
        if (memory.Status != ResidentArrayStatus.DeviceNeedsRefresh || memory.Native->Host is null
            || satellite.Types.Find(memory.Element) is not { } type) return;
        Check(new HybValues { Type = type.Id, Count = memory.Count, First = memory.ForReading() }, origin);
    }

    void Check(HybValues values, string origin) =>
        NativeRuntime.Check(NativeRuntime.hyb_check_pointers(satellite.Handle, entryPoint, &values, origin));
}
