using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics.X86;

namespace Hybridizer.Runtime.CUDAImports;

// What the kernel made. An object is created when it is first met and filled in later, so that cycles close and depth
// costs no stack.
internal sealed unsafe partial class ReferenceReader
{
    // As in hyb::Literal, and the transcoder's ir/origin_word.h.
    const int LiteralMark = -1, FinalizerIsSuppressed = 1, OriginFlags = 3;

    const int Lookahead = 1024;

    const string Foreign = "the kernel stored a reference to something that was not passed to it and is not new, " +
        "such as an array in shared memory";

    static readonly Func<object, object> Clone = typeof(object)
        .GetMethod(nameof(MemberwiseClone), BindingFlags.Instance | BindingFlags.NonPublic)!
        .CreateDelegate<Func<object, object>>();

    readonly Dictionary<long, object> constants = [];
    readonly Stack<(object Table, Action<object> Rehash)> tables = new();

    Unfilled[] unfilled = new Unfilled[16];
    int unfilledCount;

    internal bool HasNewTables => tables.Count > 0;

    /// <summary>An object, or an array from the element <see cref="Next"/> on.</summary>
    struct Unfilled
    {
        internal object Owner;
        internal Layout Layout;
        internal byte* Device;
        internal int Next, Length;
    }

    [MethodImpl(Hot)]
    object? ReadObject(long address) => heap.Find(address) is { } page
        ? page.MadeAt(address) ??= MakeObject(page, address)
        : findSent(address) ?? ReadConstant(address);

    [MethodImpl(Hot)]
    object? ReadArray(DeviceType declared, HybArray* header) => heap.Find(header->Data) is { } page
        ? page.MadeAt(header->Data) ??= MakeArray(page, declared, header)
        : findSent(header->Data) ?? Refuse(Foreign);

    // A delegate cannot be filled in later, so the items of its list are read at once.
    object? ReadCombined(long address)
    {
        if (heap.Find(address) is not { } page)
            return (findSent(address) as InvocationList)?.Original ?? Refuse(Foreign);
        if (page.MadeAt(address) is { } known) return known;
        byte* device = heap.Read(page, address, DeviceType.HeaderSize + sizeof(HybArray));
        var list = (HybArray*)(device + DeviceType.HeaderSize);
        var stored = (HybDelegate*)heap.Read(heap.Find(list->Data) ?? throw LaunchHeap.Damage(), list->Data,
            (long)list->Length * sizeof(HybDelegate));
        var items = new Delegate?[list->Length];
        for (int index = 0; index < items.Length; index++)
        {
            if ((items[index] = (Delegate?)ReadDelegate(stored + index)) is null) return null;
        }
        return page.MadeAt(address) = Delegate.Combine(items);
    }

    // Literals and singletons are a part of the satellite.
    object? ReadConstant(long address)
    {
        if (constants.TryGetValue(address, out object? known)) return known;
        if (!heap.MayBeConstant(address)) return Refuse(Foreign);
        MadeClass? made = types.FindMadeClass(heap.ReadInt32(address));
        if (made?.Way == HybReturn.Singleton) return constants[address] = made.Singleton;
        if (made?.Type.Kind != HybTypeKind.String) return Refuse(Foreign);
        var characters = new char[heap.ReadInt32(address + sizeof(int))];
        long start = address + DeviceType.HeaderSize;
        if (heap.ReadInt32(start + (characters.Length / 2 + 1L) * sizeof(int)) != LiteralMark) return Refuse(Foreign);
        fixed (char* first = characters) heap.Copy(start, first, (long)characters.Length * sizeof(char));
        return constants[address] = string.Intern(new string(characters));
    }

    [MethodImpl(Hot)]
    object? MakeObject(LaunchHeap.Page page, long address)
    {
        var header = (int*)heap.Read(page, address, DeviceType.HeaderSize);
        // The next objects are near, but on either side and in no order that the processor could guess.
        if (Sse.IsSupported)
        {
            Sse.Prefetch0((byte*)header - Lookahead);
            Sse.Prefetch0((byte*)header + Lookahead);
        }
        MadeClass made = types.FindMadeClass(header[0]) ?? throw LaunchHeap.Damage();
        return made.Contents is not null
            ? Copy(made, heap.Read(page, address, made.Size))
            : Convert(made, page, address, length: header[1]);
    }

    // What has another form in kernels than in .NET. Only a string has a length.
    object? Convert(MadeClass made, LaunchHeap.Page page, long address, int length)
    {
        byte* Payload(long size) => heap.Read(page, address, DeviceType.HeaderSize + size) + DeviceType.HeaderSize;
        DeviceType type = made.Type;
        return made.Way switch
        {
            HybReturn.Text => Format(*(HybArray*)Payload(sizeof(HybArray))),
            _ when type.Kind == HybTypeKind.String => new string((char*)Payload(2L * length), 0, length),
            _ when type.Element.Id != HybType.None =>
                Read(type.Element.Value.Steps[0], Payload(type.Element.Value.DeviceSize)),
            _ => Refuse(made.Obstacle),
        };
    }

    string Format(HybArray words)
    {
        int size = checked(words.Length * sizeof(int));
        byte* bytes = heap.Read(heap.Find(words.Data) ?? throw LaunchHeap.Damage(), words.Data, size);
        using var scope = new UsersCode();
        return KernelOutput.Text(new ReadOnlySpan<byte>(bytes, size), types);
    }

    [MethodImpl(Hot)]
    object? Copy(MadeClass made, byte* device)
    {
        long origin = made.OriginOffset == 0 ? 0 : *(long*)(device + made.OriginOffset);
        long original = origin & ~OriginFlags;
        object copy;
        if (original == 0 || heap.Find(original) is not null)
            copy = RuntimeHelpers.GetUninitializedObject(made.Type.Type);
        // A clone has the fields of the host's original that did not travel.
        else if (findSent(original) is { } sent) copy = Clone(sent);
        else return Refuse(Foreign);
        if (made.Rehash is not null) tables.Push((copy, made.Rehash));
        if ((origin & FinalizerIsSuppressed) != 0) GC.SuppressFinalize(copy);

        if (made.Contents!.HasReferences) Postpone(copy, made.Contents, device, length: 0);
        else Fill(made.Contents, ref ClrMemory.Fields(copy), device);
        return copy;
    }

    [MethodImpl(Hot)]
    Array? MakeArray(LaunchHeap.Page page, DeviceType declared, HybArray* header)
    {
        if (ReadType(header->Type)?.GetElementType() is not { } type) return null;
        Layout element = declared.Element.Value;
        long size = (long)header->Length * element.DeviceSize;
        page.Require(header->Data, size);
        Array array = declared.Rank > 1
            ? Array.CreateInstance(type, new ReadOnlySpan<int>(header + 1, declared.Rank).ToArray())
            : Array.CreateInstance(type, header->Length);
        if (array.Length != header->Length) throw LaunchHeap.Damage();

        if (element.IsBlittable) heap.Copy(page, header->Data, ref ClrMemory.Elements(array), size);
        else if (array.Length > 0) Postpone(array, element, heap.Read(page, header->Data, size), array.Length);
        return array;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    void Postpone(object owner, Layout layout, byte* device, int length)
    {
        if (unfilledCount == unfilled.Length) Array.Resize(ref unfilled, 2 * unfilledCount);
        unfilled[unfilledCount++] = new Unfilled { Owner = owner, Layout = layout, Device = device, Length = length };
    }

    // An array waits while the objects of one element are filled, which keeps the list short.
    [MethodImpl(Hot)]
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

    /// <summary>Once their keys are as the kernel left them. False if one of the new tables is not whole.</summary>
    internal bool TryRehashTables()
    {
        Obstacle = null;
        using var scope = new UsersCode();
        while (tables.TryPop(out var made))
        {
            try
            {
                made.Rehash(made.Table);
            }
            catch (Exception error)
            {
                Refuse(error);
            }
        }
        return Obstacle is null;
    }

    [MethodImpl(Hot)]
    void Fill(Layout layout, ref byte host, byte* device)
    {
        foreach (ref readonly Step step in layout.Steps.AsSpan())
        {
            ref byte to = ref Unsafe.Add(ref host, step.Host);
            byte* from = device + step.Device;
            if (step.Kind != StepKind.Bytes) ClrMemory.Slot(ref to) = Read(step, from);
            else if (step.Size == sizeof(int)) Unsafe.WriteUnaligned(ref to, Unsafe.ReadUnaligned<int>(from));
            else Unsafe.CopyBlockUnaligned(ref to, ref *from, (uint)step.Size);
        }
    }
}
