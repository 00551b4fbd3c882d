using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// All that some roots reach, in the device's layout. What must be converted goes into one image; pointers are left
/// as links, since addresses are known only later. Nodes are filled in the order in which they are found, so depth
/// costs no stack and each node's links are contiguous. It is reused from launch to launch.
/// </summary>
internal sealed unsafe partial class Graph : IDisposable
{
    const int Absent = -1, SequenceAlignment = 16;

    readonly IdentityMap objects = new();

    // An array or resident array has an entry here for its elements, and one above if it is also used as an object.
    readonly IdentityMap sequences = new();
    readonly Stack<int> pending = new();

    Satellite satellite = null!;
    KeptGraph[] kept = [];
    string subject = "";
    bool packsArrays;
    int filledCount;

    internal Node[] Nodes = new Node[16];
    internal int NodeCount;
    internal Link[] Links = new Link[16];
    internal int LinkCount;

    internal NativeBlock Image { get; } = new();

    /// <summary>Kernels have only the method and target of each, which do not tell its type.</summary>
    internal List<Delegate> SentDelegates { get; } = [];

    /// <summary>The parameter or static being worked on, for messages.</summary>
    internal string Origin { get; set; } = "";

    internal TypeTable Types => satellite.Types;

    internal KeptGraph[] Kept => kept;

    /// <summary>With <paramref name="packsArrays"/>, arrays that could be pinned go into the image as well.</summary>
    internal void Begin(Satellite satellite, string subject, KeptGraph[] kept, bool packsArrays = false) =>
        (this.satellite, this.subject, this.kept, this.packsArrays) = (satellite, subject, kept, packsArrays);

    /// <summary>Lets go of the host's objects.</summary>
    internal void Clear()
    {
        Nodes.AsSpan(0, NodeCount).Clear();
        objects.Clear();
        sequences.Clear();
        pending.Clear();
        SentDelegates.Clear();
        kept = [];
        NodeCount = LinkCount = filledCount = viewCount = 0;
    }

    public void Dispose() => Image.Dispose();

    internal string Explain(string reason) => $"{subject}, {Origin}: {reason}.";

    internal NotSupportedException Refusal(string reason) => new(Explain(reason));

    /// <summary>Starts an argument. The links added until <see cref="EndRoot"/> are its own.</summary>
    internal int BeginRoot(Direction direction) =>
        Add(new Node { Kind = NodeKind.Argument, Direction = direction, FirstLink = LinkCount });

    internal void EndRoot(int root) => Nodes[root].LinkCount = LinkCount - Nodes[root].FirstLink;

    internal void AddStatic(StaticAddress address, Layout layout, long offset, Direction direction) => Add(new Node
    {
        Kind = NodeKind.Static,
        Direction = direction,
        Owner = address,
        Layout = layout,
        Count = 1,
        Offset = offset,
    });

    /// <summary>Fills in all that the roots reach, and gives each node its direction.</summary>
    internal void Complete()
    {
        FillNewNodes();
        if (viewCount > 0)
        {
            ResolveViews();
            FillNewNodes();
        }
        SpreadDirections();
        if (viewCount > 0) RefuseSplitMemory();
    }

    /// <summary>Converts one value into the image.</summary>
    internal void Write(Layout layout, ref byte host, long offset)
    {
        foreach (ref readonly Step step in layout.Steps.AsSpan())
        {
            ref byte from = ref Unsafe.Add(ref host, step.Host);
            long place = offset + step.Device;
            if (step.Kind == StepKind.Bytes)
                Unsafe.CopyBlockUnaligned(ref Image.Start[place], ref from, (uint)step.Size);
            else if (step.Kind == StepKind.ResidentData || ClrMemory.Slot(ref from) is not { } value) continue;
            else if (step.Kind == StepKind.Object) AddLink(place, VisitObject(value));
            else if (step.Kind == StepKind.Array) WriteArray((Array)value, step.Type!, place);
            else if (step.Kind == StepKind.Type) *(long*)(Image.Start + place) = Types.NumberType((Type)value);
            else WriteDelegate((Delegate)value, place);
        }
    }

    internal void WriteArray(Array array, DeviceType declared, long place)
    {
        AddLink(place, VisitArray(array, declared.Element.Value));
        var header = (HybArray*)(Image.Start + place);
        header->Length = (int)array.LongLength;
        header->Type = array.GetType() == declared.Type ? declared.Id : Types.NumberType(array.GetType());
        if (declared.Rank <= 1) return;
        for (int dimension = 0; dimension < array.Rank; dimension++)
            ((int*)(header + 1))[dimension] = array.GetLength(dimension);
    }

    void WriteDelegate(Delegate value, long place)
    {
        if (value.GetInvocationList().Length > 1)
            throw Refusal("a kernel cannot call a delegate that has several targets");
        if (!value.Method.IsStatic && value.Target is null)
            throw Refusal($"the delegate to {value.Method.Name} is an open instance delegate; wrap it in a lambda");
        // Kernels take the target for the method's parameter unchecked, and these have no such form as an object.
        if (value.Target is Type || (value.Target is Array bound && Types.FindBox(bound.GetType()) is null))
            throw Refusal($"the delegate to {value.Method.Name} is bound to a {value.Target.GetType()}; " +
                "wrap it in a lambda");
        int number = value.Method.DeclaringType is null ? 0 : Types.NumberDelegateTarget(value.Method);
        if (number == 0)
        {
            throw Refusal(
                $"the delegate's method, {value.Method.DeclaringType}.{value.Method.Name}, was not compiled into the " +
                "satellite; create the delegate from a lambda or method group in the assembly that has the kernel");
        }
        ((HybDelegate*)(Image.Start + place))->Method = number;
        SentDelegates.Add(value);
        if (Delegates.TargetInKernels(value) is { } target) AddLink(place, VisitObject(target));
    }

    internal int VisitObject(object value)
    {
        if (objects.TryGetValue(value, out int index)) return index;
        if (!TryVisitKept(value, asSequence: false, out index))
        {
            index = value switch
            {
                string text => AddString(text),
                // Kernels have a class of their own under this name, with other fields.
                StringBuilder => throw Refusal("a kernel cannot use the host's StringBuilder; pass its string"),
                Array array when Types.FindBox(array.GetType()) is { } box =>
                    AddToImage(NodeKind.ArrayBox, array, box.Id, DeviceType.HeaderSize + box.Element.Value.DeviceSize,
                        null),
                // A type test would take it for an unknown class, and say no.
                Array array when Types.HasBoxedTwin(array) => throw Refusal(
                    $"kernels do not expect a {array.GetType()} as an object; pass it in a variable of its own type"),
                _ => AddObject(value),
            };
        }
        return objects.Add(value, index);
    }

    int AddString(string text)
    {
        int id = Types.Find(typeof(string))?.Id ?? HybType.Unknown;
        int index =
            AddToImage(NodeKind.String, text, id, DeviceType.HeaderSize + (text.Length + 1L) * sizeof(char), null);
        int* header = (int*)(Image.Start + Nodes[index].Offset);
        header[1] = text.Length;
        text.CopyTo(new Span<char>(header + 2, text.Length));
        return index;
    }

    int AddObject(object value)
    {
        if (value is IResidentOwner used && used.Memory.FindDeviceObject(satellite) is var known && known is not null)
            return Add(new Node { Kind = NodeKind.ResidentObject, Owner = value, Pointer = known });

        var (id, layout) = Types.DescribeObject(value.GetType());
        foreach (CachedView view in layout.CachedViews)
        {
            if (ClrMemory.Slot(ref Unsafe.Add(ref ClrMemory.Fields(value), view.Host)) is null)
                view.Property.GetValue(value);
        }
        if (value is not IResidentOwner { Memory: var memory })
            return AddToImage(NodeKind.Object, value, id, layout.DeviceSize, layout);

        if (Types.Find(memory.Element) is { Value.IsBlittable: false }) throw ResidentLayoutRefusal(memory);
        // A class derived from a resident array may add fields, which must cross at every launch.
        if (Array.Exists(layout.Steps, step => step.Device >= ResidentMemory.FieldsEnd))
            return AddToImage(NodeKind.Object, value, id, layout.DeviceSize, layout);
        HybResident* deviceObject = memory.UpdateDeviceObject(satellite, id);
        return Add(new Node { Kind = NodeKind.ResidentObject, Owner = value, Pointer = deviceObject });
    }

    internal NotSupportedException ResidentLayoutRefusal(ResidentMemory memory) => Refusal(
        $"kernels lay out {memory.Element} differently from .NET, so it cannot be in a resident array; " +
        "use a struct with sequential layout, or an ordinary array with KeepResident");

    internal int VisitArray(Array array, Layout element)
    {
        if (!sequences.TryGetValue(array, out int index))
        {
            if (array.LongLength > int.MaxValue) throw Refusal($"an array may have at most {int.MaxValue} elements");
            for (int dimension = 0; dimension < array.Rank; dimension++)
            {
                if (array.GetLowerBound(dimension) != 0) throw Refusal("an array's lower bounds must be zero");
            }
            if (!TryVisitKept(array, asSequence: true, out index))
                index = AddSequence(array, null, element, array.LongLength);
            sequences.Add(array, index);
        }
        if (!element.Matches(Nodes[index].Layout!))
            throw Refusal($"one {array.GetType()} is reached as two array types whose elements differ on the device");
        return index;
    }

    internal int VisitResident(ResidentMemory memory)
    {
        if (sequences.TryGetValue(memory, out int index)) return index;
        return sequences.Add(memory,
            Add(new Node { Kind = NodeKind.Resident, Owner = memory, Pointer = memory.Native }));
    }

    int AddSequence(Array? array, void* pointer, Layout element, long count, bool isPacked = false)
    {
        var node =
            new Node { Kind = NodeKind.Pinned, Owner = array, Pointer = pointer, Layout = element, Count = count };
        if (isPacked || packsArrays || !element.IsBlittable)
        {
            node.Kind = NodeKind.Elements;
            // An empty array needs an address of its own.
            node.Offset = Image.Append(Math.Max(1, count * element.DeviceSize), SequenceAlignment);
        }
        return Add(node);
    }

    int AddToImage(NodeKind kind, object owner, int id, long size, Layout? layout)
    {
        long offset = Image.Append(size, size > 16 ? 16 : 8);
        *(int*)(Image.Start + offset) = id;
        return Add(new Node { Kind = kind, Owner = owner, Layout = layout, Count = 1, Offset = offset });
    }

    int Add(in Node node)
    {
        if (NodeCount == Nodes.Length) Array.Resize(ref Nodes, NodeCount * 2);
        Nodes[NodeCount] = node;
        Nodes[NodeCount].Origin = Origin;
        return NodeCount++;
    }

    internal void AddLink(long place, int target)
    {
        if (LinkCount == Links.Length) Array.Resize(ref Links, LinkCount * 2);
        Links[LinkCount++] = new Link(place, target);
    }

    void FillNewNodes()
    {
        for (; filledCount < NodeCount; filledCount++)
        {
            // A copy, since filling it in may move the nodes.
            Node node = Nodes[filledCount];
            if (node.Kind == NodeKind.Argument) continue;
            int firstLink = LinkCount;
            Origin = node.Origin;
            Fill(node);
            (Nodes[filledCount].FirstLink, Nodes[filledCount].LinkCount) = (firstLink, LinkCount - firstLink);
        }
    }

    void Fill(in Node node)
    {
        switch (node.Kind)
        {
            case NodeKind.Elements when node.Layout!.IsBlittable:
                ClrMemory.Copy(ref Image.Start[node.Offset], ref node.Host, node.HostBytes);
                break;
            case NodeKind.Static or NodeKind.Object or NodeKind.Elements:
                Layout layout = node.Layout!;
                ref byte host = ref node.Host;
                for (nint index = 0; index < node.Count; index++)
                    Write(layout, ref Unsafe.Add(ref host, index * layout.HostSize),
                        node.Offset + index * layout.DeviceSize);
                if (node.Owner is IResidentOwner derived)
                    AddLink(node.Offset + ResidentMemory.DataOffset, VisitResident(derived.Memory));
                break;
            case NodeKind.ArrayBox:
                WriteArray((Array)node.Owner!, Types.Find(node.Owner!.GetType())!, node.Offset + DeviceType.HeaderSize);
                break;
            case NodeKind.ResidentObject:
                AddLink(Link.Nowhere, VisitResident(((IResidentOwner)node.Owner!).Memory));
                break;
            case NodeKind.Kept:
                AddLink(Link.Nowhere, VisitResident(kept[node.Buffer].Memory));
                break;
            case NodeKind.Resident:
                LinkResidentsOfKept((ResidentMemory)node.Owner!);
                break;
        }
    }

    // A node is taken again only when its direction grows, which it does at most three times.
    void SpreadDirections()
    {
        for (int index = 0; index < NodeCount; index++)
        {
            if (Nodes[index].Direction != Direction.None) pending.Push(index);
        }
        while (pending.TryPop(out int index))
        {
            ref Node node = ref Nodes[index];
            foreach (Link link in Links.AsSpan(node.FirstLink, node.LinkCount))
            {
                ref Node target = ref Nodes[link.Target];
                if (target.Direction.Has(node.Direction)) continue;
                target.Direction |= node.Direction;
                if (target.LinkCount > 0) pending.Push(link.Target);
            }
        }
    }
}
