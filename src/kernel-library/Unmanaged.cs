using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.KernelLibrary;

/// <summary>See hybridizer/unmanaged.h.</summary>
[Replaces("System.Runtime.InteropServices.NativeMemory")]
static unsafe class Unmanaged
{
    const nuint LeastAlignment = 16, MostAlignment = 1 << 30;

    public static void* Alloc(nuint bytes) => AlignedAlloc(bytes, LeastAlignment);
    public static void* Realloc(void* block, nuint bytes) => AlignedRealloc(block, bytes, LeastAlignment);
    public static void AlignedFree(void* block) => Free(block);

    public static void* AllocZeroed(nuint count, nuint size)
    {
        void* block = NativeMemory.Alloc(count, size);
        Blocks.Fill(ref *(byte*)block, count * size, (byte)0);
        return block;
    }

    public static void* AlignedAlloc(nuint bytes, nuint alignment)
    {
        if (!BitOperations.IsPow2(alignment)) throw new ArgumentException("The alignment must be a power of two.");
        if (alignment > MostAlignment) throw new NotSupportedException("A kernel aligns memory to at most 1 GiB.");
        return (void*)Allocate((long)bytes, (long)Math.Max(alignment, LeastAlignment));
    }

    public static void* AlignedRealloc(void* block, nuint bytes, nuint alignment)
    {
        void* moved = AlignedAlloc(bytes, alignment);
        if (block is not null)
            Blocks.Memmove<byte>(ref *(byte*)moved, ref *(byte*)block, Math.Min(bytes, SizeOf(block)));
        Free(block);
        return moved;
    }

    public static void Free(void* block)
    {
        if (block is null) return;
        _ = SizeOf(block);
        Release(block);
    }

    static nuint SizeOf(void* block) => Size(block) is var size and >= 0
        ? (nuint)size
        : throw new NotSupportedException("A kernel can free only the unmanaged memory that its launch has allocated.");

    [Native("allocate_unmanaged")] static extern long Allocate(long bytes, long alignment);
    [Native("unmanaged_size")] static extern long Size(void* block);
    [Native("free_unmanaged")] static extern void Release(void* block);
}

[Replaces("System.Runtime.InteropServices.Marshal")]
static unsafe class GlobalMemory
{
    public static nint AllocHGlobal(nint bytes) => (nint)Unmanaged.Alloc((nuint)bytes);
    public static nint AllocHGlobal(int bytes) => AllocHGlobal((nint)bytes);
    public static nint AllocCoTaskMem(int bytes) => AllocHGlobal((nint)(uint)bytes);
    public static nint ReAllocHGlobal(nint block, nint bytes) => (nint)Unmanaged.Realloc((void*)block, (nuint)bytes);
    public static void FreeHGlobal(nint block) => Unmanaged.Free((void*)block);
    public static void FreeCoTaskMem(nint block) => FreeHGlobal(block);

    public static T PtrToStructure<T>(nint address) => Blittable<T>(address);
    public static void StructureToPtr<T>(T value, nint address, bool deletesOld) => Blittable<T>(address) = value;

    static ref T Blittable<T>(nint address)
    {
        if (!Primitive.IsBlittable<T>())
            throw new NotSupportedException("A kernel marshals only structs that have the same bytes in native code.");
        if (address == 0) throw new ArgumentNullException(nameof(address));
        return ref Unsafe.AsRef<T>((void*)address);
    }
}

/// <summary>The transcoder gives this to the boxes of values without references.</summary>
interface IPlainBox;

/// <summary>It holds a reference where .NET's holds a number, so its target lives as long as the handle does.</summary>
[ReplacesType("System.Runtime.InteropServices.GCHandle")]
unsafe struct Handle : IEquatable<Handle>
{
    const int BoxedValueOffset = 8;

    Slot? slot;

    public readonly bool IsAllocated => slot is not null;

    public readonly object? Target
    {
        get => Allocated.Target;
        set => Allocated.Target = Allocated.IsPinned ? Pinnable(value) : value;
    }

    readonly Slot Allocated => slot ?? throw new InvalidOperationException("Handle is not initialized.");

    readonly ref byte First => ref Target is Array array ? ref MemoryMarshal.GetArrayDataReference(array)
        : ref Target is IPlainBox ? ref *(byte*)(Primitive.AddressOf(Target) + BoxedValueOffset)
        : ref Target is string ? ref Objects.RawData(Target, sizeof(int))
        : ref Unsafe.NullRef<byte>();

    public static Handle Alloc(object? value) => Alloc(value, GCHandleType.Normal);

    public static Handle Alloc(object? value, GCHandleType type) => (uint)type <= (uint)GCHandleType.Pinned
        ? new() { slot = new() { IsPinned = type == GCHandleType.Pinned }, Target = value }
        : throw new ArgumentOutOfRangeException(nameof(type));

    public static bool operator ==(Handle first, Handle second) => first.slot == second.slot;
    public static bool operator !=(Handle first, Handle second) => first.slot != second.slot;
    public readonly bool Equals(Handle other) => this == other;
    public override readonly bool Equals(object? other) => other is Handle handle && this == handle;
    public override readonly int GetHashCode() => RuntimeHelpers.GetHashCode(slot);

    public readonly nint AddrOfPinnedObject()
    {
        if (!Allocated.IsPinned) throw new InvalidOperationException("Handle is not pinned.");
        ref byte first = ref First;
        if (Target is not null && Unsafe.IsNullRef(ref first))
            throw new NotSupportedException("A kernel has the address of a pinned array, string or box only.");
        Pin(ref first);
        return (nint)Unsafe.AsPointer(ref first);
    }

    public void Free()
    {
        Unpin(ref First);
        slot = null;
    }

    static object? Pinnable(object? value) => value is Array array && UntypedArrays.Of(array).HasReferences
        ? throw new ArgumentException("Object contains references.")
        : value;

    [Native("pin")] static extern void Pin(ref byte first);
    [Native("unpin")] static extern void Unpin(ref byte first);

    sealed class Slot
    {
        internal object? Target;
        internal bool IsPinned;
    }
}
