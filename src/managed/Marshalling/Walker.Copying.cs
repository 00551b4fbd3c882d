using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

// What each kind of object looks like on the device.
internal sealed unsafe partial class Walker
{
    // A few arrays are pinned whatever their size. Beyond them, a small one is quicker to copy, above all for a GPU,
    // where it is copied anyway.
    const int AlwaysPinned = 256, PinnedBytesOnCpu = 512, PinnedBytesOnGpu = 4096;

    const int KnownClassBits = 6;

    static readonly Layout NoFields = new(0, 0, []);

    /// <summary>The item that a value becomes. A node has no size, and only an object has a type's id.</summary>
    readonly record struct Plan(ItemKind Kind, Layout Layout, long Size, int Id = HybType.None,
        bool IsResident = false);

    /// <summary>A class whose objects all have one plan, and need nothing but their fields copied.</summary>
    readonly record struct KnownClass(nint Class, Satellite Satellite, Plan Plan);

    readonly KnownClass[] known = new KnownClass[1 << KnownClassBits];
    (Satellite? Satellite, int Id, int Mark) strings;
    bool isConvertingRoot;

    /// <summary>Converts an argument, and leaves its references in <paramref name="references"/>.</summary>
    internal void ConvertRoot(Layout layout, ref byte host, long offset, Batch references)
    {
        Batch own = next;
        (next, isConvertingRoot) = (references, true);
        try
        {
            Convert(layout, ref host, offset);
        }
        finally
        {
            (next, isConvertingRoot) = (own, false);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    Plan PlanObject(object value)
    {
        if (value is string text && strings.Satellite == graph.Satellite) return PlanString(text);
        nint type = ItemTable.ClassOf(value);
        ref KnownClass seen = ref known[(ulong)type * 0x9E3779B97F4A7C15 >> 64 - KnownClassBits];
        return seen.Class == type && seen.Satellite == graph.Satellite ? seen.Plan : PlanAnew(value, ref seen);
    }

    Plan PlanAnew(object value, ref KnownClass seen)
    {
        TypeTable types = graph.Types;
        switch (value)
        {
            case string text:
                strings = (graph.Satellite, types.Find(typeof(string))?.Id ?? HybType.Unknown,
                    types.Find(typeof(InternedString))?.Id ?? HybType.None);
                return PlanString(text);
            case Array or Delegate or Type when types.FindBox(value) is { } box:
                var boxed = new Plan(ItemKind.Box, box.Contents, box.Contents.DeviceSize, box.Id);
                return (seen = new KnownClass(ItemTable.ClassOf(value), graph.Satellite, boxed)).Plan;
            // A type test would take it for an unknown class, and say no.
            case Array array when types.HasBoxedTwin(array):
                throw graph.Refusal(
                    $"kernels do not expect a {array.GetType()} as an object; pass it in a variable of its own type");
        }
        var (id, layout) = types.DescribeObject(value.GetType());
        var plan = new Plan(ItemKind.Object, layout, layout.DeviceSize, id);
        if (value is IResidentOwner resident) return PlanResident(resident.Memory, plan);
        foreach (CachedView view in layout.CachedViews)
        {
            if (ClrMemory.Slot(ref Unsafe.Add(ref ClrMemory.Fields(value), view.Host)) is null)
                view.Property.GetValue(value);
        }
        if (layout.CachedViews.Length == 0)
            seen = new KnownClass(ItemTable.ClassOf(value), graph.Satellite, plan);
        return plan;
    }

    Plan PlanResident(ResidentMemory memory, Plan plan)
    {
        if (graph.Types.Find(memory.Element) is { Value.IsBlittable: false }) throw graph.ResidentLayoutRefusal(memory);
        // A class derived from a resident array may add fields, which must cross at every launch.
        return Array.Exists(plan.Layout.Steps,
                step => step.Device >= ResidentMemory.FieldsEnd && step.Type?.Type != typeof(ResidentMemory))
            ? plan with { IsResident = true }
            : new Plan(ItemKind.ObjectNode, NoFields, 0, plan.Id);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    Plan PlanString(string text) => new(ItemKind.String, NoFields, (MarkAt(text) + 1L) * sizeof(int), strings.Id);

    static int MarkAt(string text) => DeviceType.HeaderSize / sizeof(int) + text.Length / 2 + 1;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    Plan PlanElements(in PendingReference reference)
    {
        long size = ImageBytesOf(reference.Value, reference.Element!);
        ItemKind kind = size == 0 ? ItemKind.ElementsNode : reference.Value is View ? ItemKind.View : ItemKind.Elements;
        return new Plan(kind, reference.Element!, size);
    }

    /// <summary>0 if the elements are not to be copied. Even an empty copy needs an address of its own.</summary>
    [MethodImpl(Hot)]
    long ImageBytesOf(object sequence, Layout element)
    {
        if (sequence is ResidentMemory) return 0;
        if (sequence is View view) return view.IsCopied ? Math.Max(1, view.Count * element.DeviceSize) : 0;
        var array = Unsafe.As<Array>(sequence);
        if (array.LongLength > int.MaxValue) throw graph.Refusal($"an array may have at most {int.MaxValue} elements");
        for (int dimension = 0; dimension < array.Rank; dimension++)
        {
            if (array.GetLowerBound(dimension) != 0) throw graph.Refusal("an array's lower bounds must be zero");
        }
        long size = Math.Max(1, array.LongLength * element.DeviceSize);
        bool isPinned = element.IsBlittable && (graph.Options & GraphOptions.PacksAllArrays) == 0
            && (graph.NodeCount < AlwaysPinned || (graph.Options & GraphOptions.PinsAllArrays) != 0
                || size >= (graph.Satellite.IsGpu ? PinnedBytesOnGpu : PinnedBytesOnCpu));
        return isPinned ? 0 : size;
    }

    void AddNode(in Item item, in Plan plan)
    {
        if (item.IsSequence)
        {
            graph.AddNode(item.Owner is ResidentMemory ? NodeKind.Resident : NodeKind.Pinned, item.Owner, plan.Layout);
            return;
        }
        ResidentMemory memory = ((IResidentOwner)item.Owner).Memory;
        HybResident* found = memory.FindDeviceObject(graph.Satellite);
        graph.AddNode(NodeKind.ResidentObject, item.Owner, null,
            found is not null ? found : memory.UpdateDeviceObject(graph.Satellite, plan.Id));
        Follow(memory, PendingReference.Nowhere, Layout.OfByte);
    }

    /// <summary>Fills in what goes with a pointer to elements.</summary>
    [MethodImpl(Hot)]
    void Describe(in PendingReference reference, in Item item)
    {
        if (reference.Element is null) return;
        if (!reference.Element.Matches(item.Layout)) throw ElementsRefusal(reference.Value);
        if (reference.ArrayType == HybType.None) return;
        var array = Unsafe.As<Array>(reference.Value);
        DeviceType declared = graph.Types[reference.ArrayType];
        var header = (HybArray*)(graph.Image.Start + reference.Place);
        header->Length = (int)array.LongLength;
        header->Type = (object)array.GetType() == declared.Type ? declared.Id : graph.Types.NumberType(array.GetType());
        for (int dimension = 0; declared.Rank > 1 && dimension < array.Rank; dimension++)
            ((int*)(header + 1))[dimension] = array.GetLength(dimension);
    }

    NotSupportedException ElementsRefusal(object array) =>
        graph.Refusal($"one {array.GetType()} is reached as two array types whose elements differ on the device");

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void Copy(in Item item, in Plan plan)
    {
        if (item.IsSequence)
        {
            CopyElements(item, 0, item.Count);
            return;
        }
        *(int*)(graph.Image.Start + item.Offset) = plan.Id;
        if (plan.IsResident)
            Follow(((IResidentOwner)item.Owner).Memory, item.Offset + ResidentMemory.DataOffset, Layout.OfByte);
        if (plan.Kind == ItemKind.String) CopyString(Unsafe.As<string>(item.Owner), item.Offset);
        else if (plan.Kind == ItemKind.Object)
            Convert(plan.Layout, ref ClrMemory.Fields(plan.Layout.Source?.Invoke(item.Owner) ?? item.Owner),
                item.Offset);
        else ConvertOther(plan.Layout.Steps[0], item.Owner, item.Offset + DeviceType.HeaderSize);
    }

    [MethodImpl(Hot)]
    void CopyString(string text, long offset)
    {
        int* header = (int*)(graph.Image.Start + offset);
        header[1] = text.Length;
        ref char first = ref MemoryMarshal.GetReference(text.AsSpan());
        ShortCopy.Run(ref *(byte*)(header + 2), ref Unsafe.As<char, byte>(ref first), (long)text.Length * sizeof(char));
        if (strings.Mark != HybType.None && ReferenceEquals(string.IsInterned(text), text))
            header[MarkAt(text)] = strings.Mark;
    }

    void CopySlice(in Run slice)
    {
        Item item = graph.Items[slice.First];
        long size = item.Layout.DeviceSize;
        byte* start = graph.Image.Start + item.Offset + slice.From * size;
        if (!item.Layout.IsBlittable) NativeMemory.Clear(start, (nuint)((slice.To - slice.From) * size));
        CopyElements(item, slice.From, slice.To);
    }

    [MethodImpl(Hot)]
    void CopyElements(in Item item, long from, long to)
    {
        Layout layout = item.Layout;
        ref byte host = ref Unsafe.Add(ref item.Host, (nint)(from * layout.HostSize));
        long offset = item.Offset + from * layout.DeviceSize;
        if (layout.IsBlittable)
        {
            ShortCopy.Run(ref graph.Image.Start[offset], ref host, (to - from) * layout.HostSize);
            return;
        }
        for (nint index = 0; index < to - from; index++)
            Convert(layout, ref Unsafe.Add(ref host, index * layout.HostSize), offset + index * layout.DeviceSize);
    }

    /// <summary>Converts one value into zeroed bytes of the image.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void Convert(Layout layout, ref byte host, long offset)
    {
        byte* device = graph.Image.Start + offset;
        foreach (ref readonly Part part in layout.Copies.AsSpan())
            ShortCopy.Run(ref device[part.Device], ref Unsafe.Add(ref host, part.Host), part.Size);
        foreach (ref readonly Step step in layout.References.AsSpan())
        {
            if (step.Kind == StepKind.ResidentData
                || ClrMemory.Slot(ref Unsafe.Add(ref host, step.Host)) is not { } value)
                continue;
            if (step.Kind == StepKind.Object) Follow(value, offset + step.Device);
            else ConvertOther(step, value, offset + step.Device);
        }
    }

    [MethodImpl(Hot)]
    void ConvertOther(in Step step, object value, long place)
    {
        if (step.Kind == StepKind.Array) FollowArray(value, step.Type!, place);
        else if (step.Kind == StepKind.Type) *(long*)(graph.Image.Start + place) = graph.Types.NumberType((Type)value);
        else ConvertDelegate((Delegate)value, place);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void FollowArray(object array, DeviceType declared, long place) =>
        Follow(array, place, declared.Elements, declared.Id);

    void ConvertDelegate(Delegate value, long place)
    {
        TypeTable types = graph.Types;
        InvocationList? list = value.GetInvocationList().Length > 1 ? InvocationList.Of(value) : null;
        MethodInfo method = list?.Method ?? value.Method;
        int number = method.DeclaringType is null ? 0 : types.NumberDelegateTarget(method);
        string? obstacle = list is not null
                ? number == 0 ? $"the build saw no += that gives a {value.GetType()} several targets" : null
            : !value.Method.IsStatic && value.Target is null
                ? $"the delegate to {value.Method.Name} is an open instance delegate; wrap it in a lambda"
            // Kernels take the target for the method's parameter unchecked, and these have no such form as an object.
            : value.Target is Array or Delegate or Type && types.FindBox(value.Target) is null
                ? $"the delegate to {value.Method.Name} is bound to a {value.Target.GetType()}; wrap it in a lambda"
            : number == 0
                ? $"the delegate's method, {value.Method.DeclaringType}.{value.Method.Name}, was not compiled into " +
                    "the satellite; make it from a lambda or method group in the assembly that has the kernel. " +
                    PackageAdvice.Text
            : null;
        if (obstacle is not null) number = OpaqueDelegates.Number(value, graph.Explain(obstacle));
        ((HybDelegate*)(graph.Image.Start + place))->Method = number;
        ((HybDelegate*)(graph.Image.Start + place))->Type = types.NumberType(value.GetType());
        using (graph.Lock()) graph.SentDelegates.Add(value);
        if (obstacle is null && (list ?? Delegates.TargetInKernels(value)) is { } target) Follow(target, place);
    }
}
