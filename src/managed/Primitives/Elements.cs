using System;
using System.Collections.Generic;
using System.Linq;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Where a primitive leaves its results. An array, a segment of one, a resident array and a slice of one convert to it.
/// </summary>
public readonly struct Elements<T> where T : unmanaged
{
    /// <summary>If this is not null, it stands in place of <see cref="Part"/>'s array.</summary>
    internal readonly T[]? Ordinary;
    internal readonly ResidentPart<T> Part;

    Elements(T[]? ordinary, ResidentArrayGeneric<T>? resident, long offset, long count)
    {
        Ordinary = ordinary;
        Part = new(resident!, offset, count);
    }

    internal long Count => Part.Count;

    object? Owner => Ordinary ?? (object?)Part.Array;

    /// <summary>All of an array.</summary>
    public static implicit operator Elements<T>(T[] array) => new(NotNull(array), null, 0, array.Length);

    /// <summary>A part of an array.</summary>
    public static implicit operator Elements<T>(ArraySegment<T> segment) =>
        new(segment.Array ?? [], null, segment.Offset, segment.Count);

    /// <summary>All of a resident array.</summary>
    public static implicit operator Elements<T>(ResidentArrayGeneric<T> array) =>
        new(null, NotNull(array), 0, array.Count);

    /// <summary>A part of a resident array.</summary>
    public static implicit operator Elements<T>(ResidentView<T> view) =>
        view.Array is null ? Array.Empty<T>() : new Elements<T>(null, view.Array, view.Offset, view.Length);

    /// <summary>Any other sequence is copied.</summary>
    internal static Elements<T> Of(IEnumerable<T> values) => values switch
    {
        ResidentArrayGeneric<T> array => (Elements<T>)array,
        ResidentView<T> view => view,
        ResidentView2D<T> { Array: not null } view when view.RowStride == view.Columns =>
            new(null, view.Array, view.Offset, (long)view.Rows * view.Columns),
        T[] array => array,
        ArraySegment<T> segment => segment,
        null => throw new ArgumentNullException(nameof(values)),
        _ when HybRecording.InProgress is not null => throw new NotSupportedException(
            $"A recorded primitive copies nothing, so it cannot take a {values.GetType()}; use a resident array."),
        _ => values.ToArray(),
    };

    internal Elements<T> Take(long count) => new(Ordinary, Part.Array, Part.Offset, count);

    internal bool StartsAt<TOther>(Elements<TOther> other) where TOther : unmanaged =>
        Owner == other.Owner && Part.Offset == other.Part.Offset;

    internal bool Overlaps<TOther>(Elements<TOther> other) where TOther : unmanaged => Owner == other.Owner &&
        Math.Max(Part.Offset, other.Part.Offset) < Math.Min(Part.Offset + Count, other.Part.Offset + other.Count);

    internal Span<T> AsSpan(long start, int length) =>
        Ordinary is null ? Part.AsSpan(start, length) : Ordinary.AsSpan((int)(Part.Offset + start), length);

    internal ReadOnlySpan<T> AsReadOnlySpan(long start, int length) => Ordinary is null
        ? Part.AsReadOnlySpan(start, length)
        : new ReadOnlySpan<T>(Ordinary, (int)(Part.Offset + start), length);

    static TArray NotNull<TArray>(TArray? array) where TArray : class =>
        array ?? throw new ArgumentNullException(nameof(array));
}

/// <summary>As a <see cref="ResidentView{T}"/>, but it may have more than 2^31 - 1 elements.</summary>
internal readonly struct ResidentPart<T>(ResidentArrayGeneric<T> array, long offset, long count) where T : unmanaged
{
    internal readonly ResidentArrayGeneric<T> Array = array;
    internal readonly long Offset = offset, Count = count;

    internal ResidentView<T> AsView() => Array.Slice(Offset, (int)Count);

    internal Span<T> AsSpan(long start, int length) => Array.AsSpan(Offset + start, length);

    internal ReadOnlySpan<T> AsReadOnlySpan(long start, int length) => Array.AsReadOnlySpan(Offset + start, length);
}
