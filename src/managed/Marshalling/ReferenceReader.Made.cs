using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

// What the kernel made. An object is created when it is first met and filled in later, so that cycles close and depth
// costs no stack.
internal sealed unsafe partial class ReferenceReader
{
    // As in hyb::Literal, and the transcoder's world/origins.h.
    const int LiteralMark = -1, FinalizerIsSuppressed = 1;

    static readonly Func<object, object> Clone = typeof(object)
        .GetMethod(nameof(MemberwiseClone), BindingFlags.Instance | BindingFlags.NonPublic)!
        .CreateDelegate<Func<object, object>>();

    readonly Dictionary<long, object> constants = [];
    readonly List<object> finalizable = [];

    Unfilled[] unfilled = new Unfilled[16];
    int unfilledCount;

    /// <summary>An object, or an array from the element <see cref="Next"/> on.</summary>
    struct Unfilled
    {
        internal object Owner;
        internal Layout Layout;
        internal byte* Device;
        internal int Next, Length;
    }

    object ReadObject(long address)
    {
        if (heap.Find(address) is not { } page) return findSent(address) ?? ReadConstant(address);
        return Listed(page, address) ??= MakeObject(page, address);
    }

    Array ReadArray(DeviceType declared, HybArray* header)
    {
        object? array = heap.Find(header->Data) is { } page
            ? Listed(page, header->Data) ??= MakeArray(page, declared, header)
            : findSent(header->Data);
        return array as Array ?? throw Foreign(declared.Type);
    }

    ref object? Listed(LaunchHeap.Page page, long address)
    {
        if (heap.Obstacle is { } obstacle) throw new NotSupportedException(obstacle);
        return ref page.MadeAt(address);
    }

    static NotSupportedException Foreign(object what) => new(
        $"the kernel stored a {what} that is neither in this graph nor new, such as an array in shared memory or " +
        "something that was passed by its address");

    // Literals and singletons are a part of the satellite.
    object ReadConstant(long address)
    {
        if (constants.TryGetValue(address, out object? known)) return known;
        var header = (int*)heap.Read(address, sizeof(int));
        MadeClass? made = types.FindMadeClass(header[0]);
        if (made?.Way == HybReturn.Singleton) return constants[address] = made.Singleton;
        if (made?.Type.Kind != HybTypeKind.String) throw Foreign("reference");
        int length = *(int*)heap.Read(address + sizeof(int), sizeof(int)), markIndex = length / 2 + 1;
        var characters = (char*)heap.Read(address + DeviceType.HeaderSize, (markIndex + 1L) * sizeof(int));
        if (((int*)characters)[markIndex] != LiteralMark) throw Foreign("string");
        return constants[address] = string.Intern(new string(characters, 0, length));
    }

    object MakeObject(LaunchHeap.Page page, long address)
    {
        var header = (int*)heap.Read(page, address, DeviceType.HeaderSize);
        MadeClass made = types.FindMadeClass(header[0]) ?? throw LaunchHeap.Damage();
        if (made.Way == HybReturn.Copy) return Copy(made, heap.Read(page, address, made.Size));

        byte* Payload(long size) => heap.Read(page, address, DeviceType.HeaderSize + size) + DeviceType.HeaderSize;
        DeviceType type = made.Type;
        return made.Way switch
        {
            HybReturn.Text => Format(*(HybArray*)Payload(sizeof(HybArray))),
            HybReturn.Builder =>
                new StringBuilder(*(long*)Payload(sizeof(long)) is var text and not 0 ? (string)ReadObject(text) : null),
            _ when type.Kind == HybTypeKind.String => new string((char*)Payload(2L * header[1]), 0, header[1]),
            _ when type.Element.Id != HybType.None =>
                ReadArray(type.Element, (HybArray*)Payload(type.Element.Value.DeviceSize)),
            _ => throw made.Refusal(),
        };
    }

    string Format(HybArray words)
    {
        int size = checked(words.Length * sizeof(int));
        byte* bytes = heap.Read(heap.Find(words.Data) ?? throw LaunchHeap.Damage(), words.Data, size);
        return KernelOutput.Text(new ReadOnlySpan<byte>(bytes, size), types);
    }

    object Copy(MadeClass made, byte* device)
    {
        long origin = made.OriginOffset == 0 ? 0 : *(long*)(device + made.OriginOffset);
        long original = origin & ~FinalizerIsSuppressed;
        // A clone has the fields of the host's original that did not travel.
        object copy = original == 0 || heap.Find(original) is not null
            ? RuntimeHelpers.GetUninitializedObject(made.Type.Type)
            : Clone(findSent(original) ?? throw Foreign($"clone of a {made.Type.Type}"));
        if (origin != original) GC.SuppressFinalize(copy);
        else if (made.HasFinalizer) finalizable.Add(copy);

        if (made.Contents!.HasReferences) Postpone(copy, made.Contents, device, length: 0);
        else Fill(made.Contents, ref ClrMemory.Fields(copy), device);
        return copy;
    }

    Array MakeArray(LaunchHeap.Page page, DeviceType declared, HybArray* header)
    {
        Layout element = declared.Element.Value;
        long size = (long)header->Length * element.DeviceSize;
        byte* device = heap.Read(page, header->Data, size);
        Type type = ReadType(header->Type).GetElementType() ?? throw LaunchHeap.Damage();
        Array array = declared.Rank > 1
            ? Array.CreateInstance(type, new ReadOnlySpan<int>(header + 1, declared.Rank).ToArray())
            : Array.CreateInstance(type, header->Length);
        if (array.Length != header->Length) throw LaunchHeap.Damage();

        if (element.IsBlittable) ClrMemory.Copy(ref ClrMemory.Elements(array), ref *device, size);
        else if (array.Length > 0) Postpone(array, element, device, array.Length);
        return array;
    }

    void Postpone(object owner, Layout layout, byte* device, int length)
    {
        if (unfilledCount == unfilled.Length) Array.Resize(ref unfilled, 2 * unfilledCount);
        unfilled[unfilledCount++] = new Unfilled { Owner = owner, Layout = layout, Device = device, Length = length };
    }

    // An array waits while the objects of one element are filled, which keeps the list short.
    void FillObjects()
    {
        while (unfilledCount > 0)
        {
            ref Unfilled top = ref unfilled[unfilledCount - 1];
            Layout layout = top.Layout;
            nint index = top.Next++;
            if (top.Next >= top.Length) unfilledCount--;
            ref byte first = ref top.Length == 0
                ? ref ClrMemory.Fields(top.Owner)
                : ref ClrMemory.Elements(Unsafe.As<Array>(top.Owner));
            Fill(layout, ref Unsafe.Add(ref first, index * layout.HostSize), top.Device + index * layout.DeviceSize);
        }
    }

    void Fill(Layout layout, ref byte host, byte* device)
    {
        foreach (ref readonly Step step in layout.Steps.AsSpan())
        {
            ref byte to = ref Unsafe.Add(ref host, step.Host);
            if (step.Kind == StepKind.Bytes) Unsafe.CopyBlockUnaligned(ref to, ref device[step.Device], (uint)step.Size);
            else ClrMemory.Slot(ref to) = Read(step, device + step.Device);
        }
    }

    // Neither the program nor a finalizer may see an object that is half filled.
    void Abandon(string reason)
    {
        if (heap.IsReached) heap.Obstacle ??= reason;
        foreach (object incomplete in finalizable) GC.SuppressFinalize(incomplete);
        finalizable.Clear();
        unfilledCount = 0;
    }
}
