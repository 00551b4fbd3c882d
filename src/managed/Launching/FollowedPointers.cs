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
    internal static FollowedPointers? Of(Satellite satellite, int entryPoint) =>
        satellite.IsGpu && AreListed(satellite.Manifest->EntryPoints + entryPoint, out bool areInMemory)
            ? new FollowedPointers(satellite, entryPoint, areInMemory)
            : null;

    internal static bool AreListed(HybEntryPoint* entry, out bool areInMemory)
    {
        bool hasAny = areInMemory = false;
        foreach (HybWrite write in new ReadOnlySpan<HybWrite>(entry->Writes, entry->WriteCount))
        {
            string root = write.Root.ToString();
            hasAny |= root.StartsWith('*');
            areInMemory |= root is "*";
        }
        return hasAny;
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
        CheckGraph(graph, graph.Image.Start, origin: null);
        foreach (ref KeptUse use in graph.KeptUses)
        {
            if (use.Node == ItemTable.Absent || checkedGraphs.TryGetValue(use.Kept, out _)) continue;
            CheckGraph(use.Kept.Graph, use.Kept.Memory.Native->Host, graph.Nodes[use.Node].Origin);
            checkedGraphs.AddOrUpdate(use.Kept, this);
        }
    }

    void CheckGraph(Graph graph, byte* image, string? origin)
    {
        foreach (ref readonly Run run in graph.Runs.AsSpan(0, graph.RunCount))
        {
            for (int number = run.First; number < run.End && run.From == 0 && !run.IsStatic; number++)
            {
                Item item = graph.Items[number];
                if (item.IsCopy) Check(item, image + item.Offset, origin ?? run.Origin);
            }
        }
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, graph.NodeCount))
        {
            if (node.Kind == NodeKind.Resident) CheckResident((ResidentMemory)node.Owner, origin ?? node.Origin);
            if (node.Kind != NodeKind.Pinned) continue;
            Item elements = node.Elements;
            fixed (byte* host = &elements.Host) Check(elements, host, origin ?? node.Origin);
        }
    }

    void Check(in Item item, byte* first, string origin)
    {
        HybValuesKind kind = item.IsSequence ? HybValuesKind.Elements : HybValuesKind.Object;
        Check(new HybValues { Kind = kind, Type = item.Layout.TypeId, Count = item.Count, First = first }, origin);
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
