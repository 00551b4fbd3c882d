using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// All that some roots reach, in the device's layout. Objects, statics and elements that must be converted are items
/// in one image; other buffers are nodes. The roots are only noted until <see cref="Complete"/>, which follows those
/// that the kernel may write first, so that all they reach is numbered before the rest. It is reused from launch to
/// launch.
/// </summary>
internal sealed unsafe partial class Graph : IDisposable
{
    /// <summary>Until the image has an address, most pointers into it are their offsets plus this.</summary>
    internal const long Unplaced = 1L << 62;

    struct Root
    {
        internal string Origin;
        internal bool IsWritten;
        internal int First, End;
        internal Item Static;
    }

    readonly Batch rootReferences = new();
    Root[] roots = new Root[8];
    int rootCount;
    string subject = "";

    internal Node[] Nodes = new Node[16];
    internal int NodeCount;

    /// <summary>The pointers to nodes, those in arguments and statics, and all of a small graph.</summary>
    internal Link[] Links = new Link[16];
    internal int LinkCount;

    internal Graph() => walkers = [new Walker(this)];

    internal NativeBlock Image { get; } = new();

    internal ItemTable Items { get; } = new();

    /// <summary>Kernels have each as a value, which does not tell what object it was.</summary>
    internal List<Delegate> SentDelegates { get; } = [];

    /// <summary>The parameter or static being worked on, for messages.</summary>
    internal string Origin { get; set; } = "";

    internal Satellite Satellite { get; private set; } = null!;

    internal TypeTable Types => Satellite.Types;

    internal GraphOptions Options { get; private set; }

    /// <summary>Arguments and statics end here in the image.</summary>
    internal long RootsEnd { get; private set; }

    /// <summary>Once it is complete. A kept graph has its image elsewhere.</summary>
    internal long ImageSize { get; private set; }

    internal bool WritesAnything { get; private set; }

    /// <summary>The kernel may write the items below this number.</summary>
    internal int WrittenEnd { get; private set; }

    /// <summary>Whether the root that is being followed may be written.</summary>
    internal bool IsRootWritten { get; private set; }

    /// <summary>Whether some pointers are in the image, and not among the links.</summary>
    internal bool HasUnplacedPointers { get; set; }

    /// <summary>The image must have the room for arguments and statics by now.</summary>
    internal void Begin(Satellite satellite, string subject, object? runner, GraphOptions options) =>
        (Satellite, this.subject, this.runner, Options, RootsEnd) = (satellite, subject, runner, options, Image.Size);

    /// <summary>Lets go of the host's objects.</summary>
    internal void Clear()
    {
        ClearItems();
        rootReferences.Clear();
        SentDelegates.Clear();
        runner = null;
        (rootCount, viewCount, WritesAnything) = (0, 0, false);
    }

    public void Dispose()
    {
        Image.Dispose();
        Items.Free();
    }

    internal string Explain(string reason, string? origin = null) => $"{subject}, {origin ?? Origin}: {reason}.";

    internal NotSupportedException Refusal(string reason, string? origin = null) => new(Explain(reason, origin));

    internal NotSupportedException ResidentLayoutRefusal(ResidentMemory memory) => Refusal(
        $"kernels lay out {memory.Element} differently from .NET, so it cannot be in a resident array; " +
        "use a struct with sequential layout, or an ordinary array with KeepResident");

    /// <summary>Converts an argument into the image.</summary>
    internal void AddValue(Layout layout, ref byte host, long offset, Direction direction)
    {
        walkers[0].ConvertRoot(layout, ref host, offset, rootReferences);
        AddRoot(direction, default);
    }

    /// <summary>An argument that is an object or, with <paramref name="element"/>, a pointer to elements.</summary>
    internal void AddReference(object value, long place, Direction direction, Layout? element, int arrayType = 0)
    {
        rootReferences.Add(value, place, element, arrayType);
        AddRoot(direction, default);
    }

    internal void AddStatic(StaticAddress address, Layout layout, long offset, Direction direction) =>
        AddRoot(direction, new Item(address, ItemKind.Static, offset, layout));

    /// <summary>
    /// Copies all that the roots reach. Another call starts afresh, from the host's data as they are then.
    /// </summary>
    internal void Complete()
    {
        if (Items.Reserved > 0 || NodeCount > 0 || LinkCount > 0) ClearItems();
        Image.Resize(RootsEnd);
        BeginKept();
        FollowRoots(areWritten: true);
        WrittenEnd = EndNumbers();
        FollowRoots(areWritten: false);
        if (viewCount > 0) ResolveViews();
        ImageSize = Image.Size;
    }

    internal int AddNode(NodeKind kind, object owner, Layout? layout = null, HybResident* deviceObject = null)
    {
        if (NodeCount == Nodes.Length) Array.Resize(ref Nodes, NodeCount * 2);
        ref Node node = ref Nodes[NodeCount];
        (node.Kind, node.IsWritten, node.Owner, node.Origin) = (kind, IsRootWritten, owner, Origin);
        node.Layout = layout;
        node.DeviceObject = deviceObject;
        return NodeCount++;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    internal void AddLink(long place, int target, long delta)
    {
        using Guard guard = Lock();
        if (LinkCount == Links.Length) Array.Resize(ref Links, LinkCount * 2);
        Links[LinkCount++] = new Link(place, target, delta);
    }

    /// <summary>The copy that it holds of an object's fields or an array's elements, or null.</summary>
    internal Item? FindCopy(object value) =>
        Items.Find(value, isSequence: value is Array) is var number and not ItemTable.Absent && Items[number].IsCopy
            ? Items[number]
            : null;

    void AddRoot(Direction direction, Item field)
    {
        if (rootCount == roots.Length) Array.Resize(ref roots, rootCount * 2);
        int first = rootCount == 0 ? 0 : roots[rootCount - 1].End;
        ref Root root = ref roots[rootCount++];
        (root.Origin, root.IsWritten) = (Origin, direction.Has(Direction.Written));
        WritesAnything |= root.IsWritten;
        (root.First, root.End, root.Static) = (first, rootReferences.Count, field);
    }

    void FollowRoots(bool areWritten)
    {
        IsRootWritten = areWritten;
        foreach (ref readonly Root root in roots.AsSpan(0, rootCount))
        {
            if (root.IsWritten != areWritten) continue;
            Origin = root.Origin;
            if (root.Static.Owner is not null) walkers[0].AddStatic(root.Static);
            foreach (ref PendingReference each in rootReferences.References.AsSpan(root.First, root.End - root.First))
                walkers[0].FollowRoot(ref each);
            Walk();
        }
    }

    void ClearItems()
    {
        ClearWork();
        Items.Clear();
        foreach (ref Node node in Nodes.AsSpan(0, NodeCount)) node.Owner = null!;
        ClearKept();
        ClearAddresses();
        ImageSize = NodeCount = LinkCount = joinedCount = WrittenEnd = 0;
        HasUnplacedPointers = false;
    }
}

[Flags]
internal enum GraphOptions
{
    None = 0,
    /// <summary>Arrays that could be pinned go into the image as well.</summary>
    PacksAllArrays = 1,
    /// <summary>No array that can be pinned does, since a pointer may lead to the original.</summary>
    PinsAllArrays = 2,
    /// <summary>Every pointer is a link.</summary>
    LinksAllPointers = 4,
}
