using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>All that one launch can reach in the host's memory, each array and object once.</summary>
internal sealed unsafe class Footprint
{
    readonly LaunchCall call;
    readonly Dictionary<object, Region> byOwner = new(ReferenceEqualityComparer.Instance);
    readonly List<Region> found = [];
    int followed;

    internal Footprint(LaunchCall call)
    {
        this.call = call;
        // What several roots reach goes by the first. One that may write it and hands it back says most about it.
        foreach (var (_, add) in Roots().OrderBy(each => each.Root.Direction.Has(Direction.Written) ? 0 : 1))
        {
            add();
            for (; followed < found.Count; followed++) Follow(found[followed]);
        }
        Regions = [.. found.OrderBy(region => region.Root.Order)];
    }

    /// <summary>In the order of the parameters.</summary>
    internal Region[] Regions { get; }

    internal long Bytes { get; private set; }

    internal long References { get; private set; }

    /// <summary>Why the memory cannot be put back as it was; null if it can.</summary>
    internal string? Obstacle { get; private set; }

    internal List<ResidentMemory> Residents { get; } = [];

    internal string? PathOf(object value) => byOwner.GetValueOrDefault(value)?.Path;

    IEnumerable<(Root Root, Action Add)> Roots()
    {
        Kernel kernel = call.Kernel;
        if (kernel.This is { } self)
        {
            var root = new Root(-1, "this", "this", self.Direction);
            yield return (root, () => Reach(call.Target, root, null));
        }
        foreach (ParameterInfo parameter in call.Method.GetParameters())
        {
            int index = parameter.Position;
            if (kernel.Parameters[index].Captures is { } captures)
            {
                object? closure = BoundKernel.Unwrap((Delegate)ClrMemory.Slot(ref call.Arguments[index].Value)!).Target;
                foreach (Capture capture in captures)
                {
                    var captured = new Root(index, capture.Name, capture.Name, capture.Parameter.Direction);
                    if (!capture.Parameter.Layout.IsBlittable)
                        yield return (captured, () => Reach(capture.ValueIn(closure), captured, null));
                }
                continue;
            }
            var root = new Root(index, parameter.Name!, parameter.Name!, kernel.Parameters[index].Direction);
            yield return (root, () => AddArgument(root, parameter.ParameterType, call.Arguments[index]));
        }
        List<HeldSpan> held = HeldSpan.AllOf(call.Method);
        foreach (HeldSpan span in held)
        {
            int index = call.Method.GetParameters().Length + held.IndexOf(span);
            string name = call.Method.GetParameters()[span.Parameter].Name!;
            string path = string.Join('.', span.Path.Select(Anatomy.SourceName).Prepend(name));
            var root = new Root(span.Parameter, path, name, kernel.Parameters[index].Direction);
            yield return (root, () => AddArgument(root, span.Type, call.Arguments[index]));
        }
        if (kernel.Method.HasResult)
        {
            var root = new Root(call.Arguments.Length - 1, "result", "result", Direction.Written);
            yield return (root, () => AddResult(root));
        }
        for (int index = 0; index < kernel.Statics.Length; index++)
        {
            FieldInfo field = call.StaticField(index);
            KernelStatic used = kernel.Statics[index];
            var root = new Root(call.Arguments.Length + index,
                $"{field.DeclaringType!.Name}.{Anatomy.SourceName(field)}", field.Name, used.Direction);
            if (field.DeclaringType.Assembly != typeof(Footprint).Assembly)
                yield return (root, () => Add(new(root, Anatomy.OfValue(field.FieldType), 1) { Owner = used.Address }));
        }
    }

    void AddResult(Root root) =>
        Add(new Region(root, Anatomy.OfValue(call.Method.ReturnType), 1) { Pinned = call.Arguments[^1].Start });

    void AddArgument(Root root, Type type, Argument argument)
    {
        switch (argument.Passing)
        {
            case Passing.Address:
                if (argument.Start is not null) Obstacle ??= $"{root.Path} is an address on the device";
                break;
            case Passing.Sequence:
                Reach(argument.Sequence is IResidentOwner owner ? owner.Memory : argument.Sequence, root, null);
                break;
            case Passing.Value:
                // The kernel has a copy, so only what it leads to can change.
                Follow(new Region(root, Anatomy.OfValue(type), 1) { Pinned = argument.Start });
                break;
            default:
                if (argument.Start is null) break;
                if (Keeper.AllKept.Length > 0) Obstacle ??= $"{root.Path} may be part of what KeepResident keeps";
                Anatomy element = Anatomy.OfValue(type.IsByRef ? type.GetElementType()! : type.GenericTypeArguments[0]);
                Add(new Region(root, element, argument.Length) { Pinned = argument.Start, HasIndex = !type.IsByRef });
                break;
        }
    }

    void Follow(Region region)
    {
        foreach (Leaf leaf in region.Anatomy.Leaves)
        {
            for (long index = 0; (leaf.IsReference || leaf.IsPointer) && index < region.Count; index++)
            {
                var place = new Place(region, index, leaf);
                if (leaf.IsReference) Reach(ClrMemory.Slot(ref place.Now), region.Root, place);
                else if (Unsafe.ReadUnaligned<nint>(ref place.Now) != 0) Obstacle ??= $"{place.Path} is a pointer";
            }
        }
    }

    void Reach(object? value, Root root, Place? parent)
    {
        foreach (Delegate bound in (value as Delegate)?.GetInvocationList() ?? []) Reach(bound.Target, root, parent);
        if (value is null or string or Delegate || byOwner.ContainsKey(value)) return;
        Region region = byOwner[value] = value switch
        {
            Array array => new(root, Anatomy.OfValue(array.GetType().GetElementType()!), array.LongLength)
            { Owner = array, Parent = parent, HasIndex = true },
            ResidentMemory memory => new(root, Anatomy.OfValue(memory.Element), memory.Count)
            { Owner = memory, Pinned = memory.ForReading(), Parent = parent, HasIndex = true },
            _ => new(root, Anatomy.OfObject(value.GetType(), call.Kernel.Satellite.Types), 1)
            { Owner = value, Parent = parent },
        };
        Add(region);
        if (value is ResidentMemory resident) Residents.Add(resident);
        if (value is IResidentOwner owner) Reach(owner.Memory, root, parent);
        foreach (KeptGraph kept in Keeper.AllKept)
        {
            if (kept.Graph.FindCopy(value) is not null) Obstacle ??= $"KeepResident keeps {region.Path} on the device";
        }
    }

    void Add(Region region)
    {
        (region.FirstByte, region.FirstReference) = (Bytes, References);
        Bytes += region.Bytes;
        References += region.Count * region.Anatomy.References.Length;
        found.Add(region);
    }
}
