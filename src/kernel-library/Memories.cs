using System;
using System.Runtime.CompilerServices;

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

    // The top bit of the index says that the array is pinned.
    static Span<T> SpanOf(Fields fields) => fields.Owner switch
    {
        null => default,
        T[] array => new Span<T>(array, fields.Index & int.MaxValue, fields.Length),
        _ => throw new NotSupportedException("A kernel can open a Memory<T> only if it is over an array or a string."),
    };
}
