using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

#pragma warning disable CS8500 // the device has no collector, so anything may be pointed to

namespace Hybridizer.KernelLibrary;

// The transcoder finds misaligned accesses itself, so the unaligned forms are plain ones here.
[Replaces("System.Runtime.CompilerServices.Unsafe")]
static unsafe class Memory
{
    [Native("bit_cast")] static extern TTo Reinterpret<TFrom, TTo>(TFrom value);

    static byte* Address<T>(ref T value) => (byte*)Unsafe.AsPointer(ref value);

    public static TTo BitCast<TFrom, TTo>(TFrom value)
    {
        if (sizeof(TFrom) != sizeof(TTo) || !typeof(TFrom).IsValueType || !typeof(TTo).IsValueType)
            throw new NotSupportedException();
        return Reinterpret<TFrom, TTo>(value);
    }

    public static ref T AddByteOffset<T>(ref T source, nint offset) => ref *(T*)(Address(ref source) + offset);
    public static ref T AddByteOffset<T>(ref T source, nuint offset) => ref AddByteOffset(ref source, (nint)offset);
    public static ref T SubtractByteOffset<T>(ref T source, nint offset) => ref AddByteOffset(ref source, -offset);
    public static ref T SubtractByteOffset<T>(ref T source, nuint offset) =>
        ref AddByteOffset(ref source, -(nint)offset);
    public static ref T Subtract<T>(ref T source, int count) => ref Unsafe.Add(ref source, -(nint)count);
    public static ref T Subtract<T>(ref T source, nint count) => ref Unsafe.Add(ref source, -count);
    public static ref T Subtract<T>(ref T source, nuint count) => ref Unsafe.Add(ref source, -(nint)count);
    public static void* Subtract<T>(void* source, int count) => (T*)source - count;
    public static nint ByteOffset<T>(ref T origin, ref T target) => (nint)(Address(ref target) - Address(ref origin));
    public static bool AreSame<T>(ref T left, ref T right) => Address(ref left) == Address(ref right);
    public static bool IsAddressLessThan<T>(ref T left, ref T right) => Address(ref left) < Address(ref right);
    public static bool IsAddressGreaterThan<T>(ref T left, ref T right) => Address(ref left) > Address(ref right);
    public static bool IsAddressLessThanOrEqualTo<T>(ref T left, ref T right) =>
        Address(ref left) <= Address(ref right);
    public static bool IsAddressGreaterThanOrEqualTo<T>(ref T left, ref T right) =>
        Address(ref left) >= Address(ref right);
    public static bool IsNullRef<T>(ref T source) => Address(ref source) == null;
    public static T Read<T>(void* source) => *(T*)source;
    public static T ReadUnaligned<T>(void* source) => *(T*)source;
    public static T ReadUnaligned<T>(ref byte source) => Unsafe.As<byte, T>(ref source);
    public static void Write<T>(void* target, T value) => *(T*)target = value;
    public static void WriteUnaligned<T>(void* target, T value) => *(T*)target = value;
    public static void WriteUnaligned<T>(ref byte target, T value) => Unsafe.As<byte, T>(ref target) = value;
    public static void Copy<T>(void* target, ref T source) => *(T*)target = source;
    public static void Copy<T>(ref T target, void* source) => target = *(T*)source;
    public static void CopyBlock(ref byte target, ref byte source, uint count) =>
        Blocks.Memmove<byte>(ref target, ref source, count);
    public static void CopyBlock(void* target, void* source, uint count) =>
        CopyBlock(ref *(byte*)target, ref *(byte*)source, count);
    public static void CopyBlockUnaligned(ref byte target, ref byte source, uint count) =>
        CopyBlock(ref target, ref source, count);
    public static void CopyBlockUnaligned(void* target, void* source, uint count) => CopyBlock(target, source, count);
    public static void InitBlock(ref byte target, byte value, uint count) => Blocks.Fill(ref target, count, value);
    public static void InitBlock(void* target, byte value, uint count) => Blocks.Fill(ref *(byte*)target, count, value);
    public static void InitBlockUnaligned(ref byte target, byte value, uint count) =>
        InitBlock(ref target, value, count);
    public static void InitBlockUnaligned(void* target, byte value, uint count) => InitBlock(target, value, count);

    /// <summary>Fills a new array from a literal.</summary>
    internal static void Initialize<T>(ref T target, ref T data, int count)
    {
        for (int i = 0; i < count; i++) Unsafe.Add(ref target, i) = Unsafe.Add(ref data, i);
    }

    internal static ReadOnlySpan<T> View<T>(ref T data, int count) => MemoryMarshal.CreateReadOnlySpan(ref data, count);
}

/// <summary>The user's code counts bytes as .NET does. These are for a T of another size on the device.</summary>
static class ClrBytes
{
    internal static ref T AddByteOffset<T>(ref T source, nint offset) =>
        ref Unsafe.Add(ref source, Count(offset, Primitive.ClrSizeOf<T>()));
    internal static ref T SubtractByteOffset<T>(ref T source, nint offset) => ref AddByteOffset(ref source, -offset);
    internal static nint ByteOffset<T>(ref T origin, ref T target) =>
        Count(Unsafe.ByteOffset(ref origin, ref target), Unsafe.SizeOf<T>()) * Primitive.ClrSizeOf<T>();

    static nint Count(nint bytes, int size) => bytes % size == 0
        ? bytes / size
        : throw new NotSupportedException("A kernel steps through values that hold references only by whole values.");
}

// Element by element, so that the transcoder sees which references go where.
[Replaces("System.Buffer"), Replaces("System.SpanHelpers")]
static class Blocks
{
    public static void Memmove(ref byte target, ref byte source, nuint count) =>
        Memmove<byte>(ref target, ref source, count);
    public static void ClearWithoutReferences(ref byte target, nuint count) => Fill(ref target, count, (byte)0);

    public static void Memmove<T>(ref T target, ref T source, nuint count)
    {
        bool isBackward = Unsafe.IsAddressGreaterThan(ref target, ref source);
        for (nuint step = 0; step < count; step++)
        {
            nuint i = isBackward ? count - 1 - step : step;
            Unsafe.Add(ref target, i) = Unsafe.Add(ref source, i);
        }
    }

    public static void Fill<T>(ref T target, nuint count, T value)
    {
        for (nuint i = 0; i < count; i++) Unsafe.Add(ref target, i) = value;
    }

    // Arrays and spans have these two, whose loops can be shared among threads.
    internal static void Move<T>(ref T target, ref T source, int count)
    {
        if (Unsafe.IsAddressGreaterThan(ref target, ref source)
            && Unsafe.IsAddressLessThan(ref target, ref Unsafe.Add(ref source, count)))
        {
            for (int i = count - 1; i >= 0; i--) Unsafe.Add(ref target, i) = Unsafe.Add(ref source, i);
        }
        else
        {
            for (int i = 0; i < count; i++) Unsafe.Add(ref target, i) = Unsafe.Add(ref source, i);
        }
    }

    internal static void Set<T>(ref T target, int count, T value)
    {
        for (int i = 0; i < count; i++) Unsafe.Add(ref target, i) = value;
    }

    public static void BlockCopy<T, TTarget>(T[] source, int sourceOffset, TTarget[] target, int targetOffset,
        int count)
    {
        if (source is null || target is null) throw new ArgumentNullException();
        CopyBytes(ref MemoryMarshal.GetArrayDataReference((Array)source), BytesOf<T>(source.Length), sourceOffset,
            ref MemoryMarshal.GetArrayDataReference((Array)target), BytesOf<TTarget>(target.Length),
            targetOffset, count);
    }

    internal static long BytesOf<T>(int count) => typeof(T).IsPrimitive || typeof(T).IsEnum
        ? (long)count * Unsafe.SizeOf<T>()
        : throw new ArgumentException("The array must be of primitives.");

    internal static void CopyBytes(ref byte source, long sourceLength, int sourceOffset, ref byte target,
        long targetLength, int targetOffset, int count)
    {
        Arrays.RequireRange(sourceLength, sourceOffset, targetLength, targetOffset, count);
        Move(ref Unsafe.Add(ref target, targetOffset), ref Unsafe.Add(ref source, sourceOffset), count);
    }
}

[Replaces("System.Span`1")]
static class Spans<T>
{
    public static void Clear(ref Span<T> span) => Fill(ref span, default!);
    public static void Fill(ref Span<T> span, T value) =>
        Blocks.Set(ref MemoryMarshal.GetReference(span), span.Length, value);
    public static void CopyTo(ref Span<T> span, Span<T> target) => ((ReadOnlySpan<T>)span).CopyTo(target);
}

[Replaces("System.ReadOnlySpan`1")]
static class ReadOnlySpans<T>
{
    public static void CopyTo(ref ReadOnlySpan<T> span, Span<T> target)
    {
        if (span.Length > target.Length) throw new ArgumentException("Destination is too short.");
        Blocks.Move(ref MemoryMarshal.GetReference(target), ref MemoryMarshal.GetReference(span), span.Length);
    }
}
