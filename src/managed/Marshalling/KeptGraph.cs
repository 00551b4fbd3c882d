using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// One upload of an array or object graph: its image, with the pointers filled in, in a resident buffer. Any launch
/// may search its items at any time, so those are left to the collector.
/// </summary>
internal sealed unsafe class KeptGraph : IDisposable
{
    readonly Baseline baseline;

    // The references in it that some kernel may assign, and the classes of its objects and arrays.
    readonly List<Step> assignable = [];
    readonly HashSet<Type> classes = [];
    readonly ConcurrentDictionary<KernelUses, Type[]> assignedBy = new();

    HostAddressIndex? hostAddresses;
    volatile int storeCount;
    volatile bool isChanged, isRetired;

    /// <summary>
    /// With a <paramref name="turn"/>, which is for its graph, it copies between the launches that conflict.
    /// </summary>
    internal KeptGraph(Keeper keeper, object root, Graph graph, Turn? turn)
    {
        Satellite satellite = keeper.Satellite;
        (Keeper, Graph, baseline) = (keeper, graph, new Baseline(graph));
        Graph.Begin(satellite, "KeepResident", null, GraphOptions.PacksAllArrays);
        Graph.Origin = $"a {root.GetType()}";
        Layout? element = root is not Array ? null : satellite.Types.Find(root.GetType())?.Elements
            ?? throw Graph.Refusal("no kernel of the satellite uses this type");
        Graph.AddReference(root, PendingReference.Nowhere, Direction.Written, element);
        if (turn is null) Graph.Complete();
        else turn.Take(KernelUses.ReadsAll);
        Survey();

        Memory = new ResidentMemory(typeof(byte), Graph.ImageSize, Graph.ImageSize);
        Graph.ImageAddress = ResidentMemory.AddressFor(satellite, Memory.Native);
        foreach (ref Node node in Graph.Nodes.AsSpan(0, Graph.NodeCount))
            node.Address = ResidentMemory.AddressFor(satellite, node.Resident);
        Graph.StoreLinks();
        baseline.Reserve();
        baseline.Take(Graph.Unplaced, Graph.ImageAddress);
        NativeMemory.Copy(Graph.Image.Start, Memory.ForWriting(), (nuint)Graph.ImageSize);
        Graph.Image.Dispose();
    }

    internal Keeper Keeper { get; }

    /// <summary>Its pointers hold on this GPU alone.</summary>
    internal int Device { get; } = DeviceScope.Current;

    internal Graph Graph { get; }

    internal ResidentMemory Memory { get; }

    internal List<IResidentOwner> Residents { get; } = [];

    /// <summary>It may have writes of kernels that the host lacks.</summary>
    internal bool IsChanged { get => isChanged; set => isChanged = value; }

    /// <summary>Launches must no longer use it.</summary>
    internal bool IsRetired { get => isRetired; set => isRetired = value; }

    /// <summary>Rises whenever writes have been stored into the host's objects.</summary>
    internal int StoreCount => storeCount;

    /// <summary>The object or array in it whose original overlaps the view, or null.</summary>
    internal Item? FindCopy(View view)
    {
        if (hostAddresses is not { IsCurrent: true } index) hostAddresses = index = new HostAddressIndex(Graph.Items);
        return index.Find(view);
    }

    /// <summary>
    /// Two copies of one object would part. Strings cannot change, and resident arrays are not copied.
    /// </summary>
    internal bool SharesDataWith(KeptGraph other)
    {
        if (other.Graph.Items.Reserved < Graph.Items.Reserved) return other.SharesDataWith(this);
        for (int number = 0; number < Graph.Items.Reserved; number++)
        {
            if (Graph.Items[number] is { Owner: { } owner, IsCopy: true, Layout.IsWritten: true, Count: > 0 }
                && other.Graph.FindCopy(owner) is not null) return true;
        }
        return false;
    }

    /// <summary>
    /// Whether a kernel could store in this graph a pointer to something that may not last as long.
    /// </summary>
    internal bool CouldPointOutside(Graph launch, KernelUses kernel)
    {
        Type[] assigned = assignedBy.GetOrAdd(kernel, static (kernel, self) => self.ListAssigned(kernel), this);
        if (kernel.LeavesObjects && assigned.Length > 0) return true;
        foreach (Type type in assigned)
        {
            for (int number = 0; number < launch.Items.Reserved; number++)
            {
                if (launch.Items[number] is { Owner: not (null or ResidentMemory or View or StaticAddress) } item
                    && type.IsInstanceOfType(item.Owner)
                    && Graph.Items.Find(item.Owner, item.IsSequence) == ItemTable.Absent) return true;
            }
            foreach (ref KeptUse use in launch.KeptUses)
            {
                if (use.Kept != this && use.Node != ItemTable.Absent && use.Kept.HasInstanceOf(type)) return true;
            }
        }
        return false;
    }

    /// <summary>The caller keeps launches off it meanwhile. The write-back has the outcome.</summary>
    internal void MergeIntoHost(WriteBack writeBack)
    {
        NativeRuntime.Check(NativeRuntime.hyb_resident_use_host(Memory.Native));
        writeBack.Merge(Graph, baseline, Memory.Native->Host);
        storeCount++;
        IsChanged = writeBack.Conflict is not null;
    }

    public void Dispose()
    {
        Memory.Dispose();
        baseline.Dispose();
    }

    bool HasInstanceOf(Type type)
    {
        foreach (Type each in classes)
        {
            if (type.IsAssignableFrom(each)) return true;
        }
        return false;
    }

    Type[] ListAssigned(KernelUses kernel) =>
    [
        .. assignable.Where(step => kernel.Writes(step))
            .Select(step => step.Kind == StepKind.Delegate ? typeof(object) : step.Type!.Type).Distinct(),
    ];

    void Survey()
    {
        HashSet<Layout> layouts = [];
        Type? last = null;
        for (int number = 0; number < Graph.Items.Reserved; number++)
        {
            Item item = Graph.Items[number];
            if (item.Owner is null or ResidentMemory) continue;
            if (item.Owner is IResidentOwner resident) Residents.Add(resident);
            if (item.Owner.GetType() == last && item.Kind == ItemKind.Object) continue;
            classes.Add(last = item.Owner.GetType());
            if (!layouts.Add(item.Layout)) continue;
            assignable.AddRange(item.Layout.References.Where(step => step.Written && step.Kind != StepKind.Type));
        }
    }
}
