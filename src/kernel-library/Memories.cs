using System;
using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.KernelLibrary;

// .NET tells what a Memory<T> holds by looking at the object's header.
[Replaces("System.Memory`1"), Replaces("System.ReadOnlyMemory`1")]
static class Memories<T>
{
    readonly record struct Fields(object? Owner, int Index, int Length);

    public static Span<T> get_Span(ref Memory<T> memory) => SpanOf(Unsafe.As<Memory<T>, Fields>(ref memory));

    public static ReadOnlySpan<T> get_Span(ref ReadOnlyMemory<T> memory)
    {
        Fields fields = Unsafe.As<ReadOnlyMemory<T>, Fields>(ref memory);
        if (typeof(T) != typeof(char) || fields.Owner is not string text) return SpanOf(fields);
        ref char first = ref Unsafe.AsRef(in text.AsSpan(fields.Index, fields.Length).GetPinnableReference());
        return Memory.View(ref Unsafe.As<char, T>(ref first), fields.Length);
    }

    public static MemoryHandle Pin(ref Memory<T> memory) => ((ReadOnlyMemory<T>)memory).Pin();
    public static MemoryHandle Pin(ref ReadOnlyMemory<T> memory) =>
        Pin(Unsafe.As<ReadOnlyMemory<T>, Fields>(ref memory), memory.Span);

    // The top bit of the index says that the array is pinned.
    static Span<T> SpanOf(Fields fields) => fields.Owner switch
    {
        null => default,
        T[] array => new Span<T>(array, fields.Index & int.MaxValue, fields.Length),
        var manager => Unsafe.As<MemoryManager<T>>(manager).GetSpan().Slice(fields.Index, fields.Length),
    };

    // Nothing moves in a kernel, but the address may be kept as a number.
    static unsafe MemoryHandle Pin(Fields fields, ReadOnlySpan<T> span)
    {
        if (fields.Owner is MemoryManager<T> manager) return manager.Pin(fields.Index);
        ref byte first = ref Unsafe.As<T, byte>(ref MemoryMarshal.GetReference(span));
        Collector.PinForGood(ref first);
        return new MemoryHandle(Unsafe.AsPointer(ref first));
    }
}

/// <summary>What code finds that looks into an object as .NET lays it out.</summary>
[Replaces("System.Runtime.CompilerServices.RuntimeHelpers")]
static class Objects
{
    public static bool ObjectHasComponentSize(object value) => value is Array or string;

    public static new bool Equals(object? first, object? second) => Boxes.AreSame(first, second)
        || (first is ValueType && second is ValueType && first.GetType() == second.GetType()
            ? throw new NotSupportedException("A kernel cannot compare the bytes of two boxes.")
            : false);

    // Visual Basic copies a box whenever it assigns one.
    public static object? GetObjectValue(object? value) =>
        value is ValueType box and not IConvertible ? Primitive.Clone(box) : value;

    /// <summary>The transcoder calls this for the address of a field of a class with explicit layout.</summary>
    internal static ref byte RawData(object value, int offset)
    {
        if (value is string text)
        {
            // The length comes first.
            ref char first = ref Unsafe.AsRef(in text.GetPinnableReference());
            return ref Unsafe.Add(ref Unsafe.As<char, byte>(ref first), offset - sizeof(int));
        }
        return ref value is Array array ? ref Unsafe.Add(ref UntypedArrays.Of(array).RawData, offset) : ref Refuse();
    }

    internal static ref byte Refuse() => throw new NotSupportedException(
        "A kernel follows an explicit layout only into a string, or an array whose elements have .NET's size.");
}
