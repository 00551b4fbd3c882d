using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Stores into the host's objects what kernels changed in an image. What did not change is left alone, so launches
/// from several threads may share an object and write different fields of it.
/// </summary>
/// <param name="graph">The graph that was sent.</param>
/// <param name="addresses">Where kernels saw each node.</param>
/// <param name="before">The image as kernels got it.</param>
/// <param name="after">The image as they left it.</param>
internal unsafe struct WriteBack(Graph graph, long* addresses, byte* before, byte* after)
{
    Dictionary<long, object>? owners;
    SentDelegates? sent;
    Exception? failure;

    /// <summary>A reference that cannot come back is left as it was, and is reported once the rest is stored.</summary>
    internal void Run()
    {
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, graph.NodeCount))
        {
            if (!IsNeeded(node)) continue;
            graph.Origin = node.Origin;
            Layout layout = node.Layout!;
            ref byte host = ref node.Host;
            if (node.IsSequence && layout.IsBlittable)
            {
                // A view that has not changed may be in a read-only page.
                if (node.Owner is not null || StartsAsZeros(node) || HasChanged(node.Offset, node.HostBytes))
                    ClrMemory.Copy(ref host, ref after[node.Offset], node.HostBytes);
                continue;
            }
            for (nint index = 0; index < node.Count; index++)
                Store(node, ref Unsafe.Add(ref host, index * layout.HostSize), node.Offset + index * layout.DeviceSize);
        }
        if (failure is not null) throw failure;
    }

    /// <summary>
    /// Throws, with nothing stored, if a reference cannot come back. Otherwise a list that grew would get its new count
    /// and keep its old array.
    /// </summary>
    internal void RefuseNewObjects()
    {
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, graph.NodeCount))
        {
            if (!IsNeeded(node) || !node.Layout!.HasReferences) continue;
            graph.Origin = node.Origin;
            for (nint index = 0; index < node.Count; index++)
            {
                long offset = node.Offset + index * node.Layout.DeviceSize;
                foreach (ref readonly Step step in node.Layout.Steps.AsSpan())
                {
                    if (step.Kind == StepKind.Bytes || !step.Written || !HasChanged(step, offset)) continue;
                    if (!TryRead(step, after + offset + step.Device, out _)) throw Stranger(step);
                }
            }
        }
    }

    internal static bool IsNeeded(in Node node) =>
        node.Kind is NodeKind.Static or NodeKind.Object or NodeKind.Elements && node.ComesBack
            && node.Layout!.IsWritten;

    /// <summary>Elements under [Out] start as zeros, unless they hold references.</summary>
    internal static bool StartsAsZeros(in Node node) =>
        node.IsSequence && !node.Direction.Has(Direction.Send) && !node.Layout!.HasReferences;

    void Store(in Node node, ref byte host, long offset)
    {
        bool storesAll = StartsAsZeros(node);
        foreach (ref readonly Step step in node.Layout!.Steps.AsSpan())
        {
            if (!step.Written || (!storesAll && !HasChanged(step, offset))) continue;

            byte* now = after + offset + step.Device;
            ref byte to = ref Unsafe.Add(ref host, step.Host);
            if (step.Kind == StepKind.Bytes) Unsafe.CopyBlockUnaligned(ref to, ref *now, (uint)step.Size);
            else if (!TryRead(step, now, out object? value)) failure ??= Stranger(step);
            else if (!Fits(value, step, node))
                failure ??= new ArrayTypeMismatchException(
                    graph.Explain($"the kernel stored a {value!.GetType()} in a {node.Owner?.GetType()}"));
            else ClrMemory.Slot(ref to) = value;
        }
    }

    readonly bool HasChanged(in Step step, long offset) => HasChanged(offset + step.Device, step.Size);

    readonly bool HasChanged(long offset, long size)
    {
        for (long end = offset + size; offset < end; offset += int.MaxValue)
        {
            int length = (int)Math.Min(end - offset, int.MaxValue);
            if (!new ReadOnlySpan<byte>(before + offset, length).SequenceEqual(new(after + offset, length)))
                return true;
        }
        return false;
    }

    readonly NotSupportedException Stranger(in Step step) => graph.Refusal(
        $"the kernel stored a {step.Type!.Type} that this graph does not have; it can store only references that " +
        (step.Kind == StepKind.Delegate
            ? "were passed to it, and delegates to their methods that need no choice of an override"
            : "were passed to it, so a collection needs its capacity beforehand"));

    bool TryRead(in Step step, byte* device, out object? value)
    {
        long address = Unsafe.ReadUnaligned<long>(device);
        value = null;
        if (step.Kind == StepKind.Type) return address == 0 || (value = graph.Types.FindNumbered(address)) is not null;
        if (address != 0 && !(owners ??= MapOwners()).TryGetValue(address, out value)) return false;
        if (step.Kind != StepKind.Delegate || ((HybDelegate*)device)->Method == 0) return true;

        if (graph.Types.FindDelegateTarget(((HybDelegate*)device)->Method) is not { } method) return false;
        value = (sent ??= new SentDelegates(graph)).Find(step.Type!.Type, value, method)
            ?? Delegates.Bind(step.Type.Type, value, method);
        return value is not null;
    }

    // The store bypasses the CLR's checks, and an array may be narrower than its declared type.
    static bool Fits(object? value, in Step step, in Node node)
    {
        Type? element = node.Owner?.GetType().GetElementType();
        return value is null || (step.Type!.Type.IsInstanceOfType(value)
            && (element is null or { IsValueType: true } || element.IsInstanceOfType(value)));
    }

    readonly Dictionary<long, object> MapOwners()
    {
        var map = new Dictionary<long, object>();
        foreach (KeptGraph kept in graph.Kept) AddOwners(map, kept.Graph, kept.Addresses);
        AddOwners(map, graph, addresses);
        return map;
    }

    static void AddOwners(Dictionary<long, object> map, Graph graph, long* addresses)
    {
        for (int index = 0; index < graph.NodeCount; index++)
        {
            if (graph.Nodes[index] is { Kind: not (NodeKind.Static or NodeKind.Resident), Owner: { } owner })
                map[addresses[index]] = owner;
        }
    }
}
