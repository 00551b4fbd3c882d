using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A parameter or static field, as the start of paths.</summary>
/// <param name="Order">Its place among the kernel's parameters, and then its statics.</param>
/// <param name="Path">What messages call it.</param>
/// <param name="Name">What the manifest calls it.</param>
/// <param name="Direction">For all that it reaches.</param>
internal sealed record Root(int Order, string Path, string Name, Direction Direction);

/// <summary>Values in the host's memory that a kernel can reach: the fields of an object, or elements.</summary>
internal sealed unsafe class Region(Root root, Anatomy anatomy, long count)
{
    internal Root Root => root;

    internal Anatomy Anatomy => anatomy;

    internal long Count => count;

    internal long Bytes => count * anatomy.Size;

    /// <summary>An object, an array, a <see cref="ResidentMemory"/> or a <see cref="StaticAddress"/>.</summary>
    internal object? Owner { get; init; }

    /// <summary>Memory that stays where it is, in place of the owner's own.</summary>
    internal void* Pinned { get; init; }

    internal bool HasIndex { get; init; }

    /// <summary>The reference through which it was found; null if it is the root's own.</summary>
    internal Place? Parent { get; init; }

    /// <summary>Where a snapshot keeps its bytes and its references.</summary>
    internal long FirstByte, FirstReference;

    internal ref byte Start
    {
        get
        {
            if (Owner is null or ResidentMemory) return ref Unsafe.AsRef<byte>(Pinned);
            if (Owner is StaticAddress address) return ref address();
            return ref Owner is Array array ? ref ClrMemory.Elements(array) : ref ClrMemory.Fields(Owner);
        }
    }

    /// <summary>As a C# expression. The middle of a long one, as into a linked list, is left out.</summary>
    internal string Path
    {
        get
        {
            const int Kept = 4;
            var steps = new List<string>();
            for (Place? place = Parent; place is { } step; place = step.Region.Parent) steps.Add(step.Step);
            steps.Reverse();
            if (steps.Count > 3 * Kept)
                steps = [.. steps[..Kept], $".({steps.Count - 2 * Kept} more)", .. steps[^Kept..]];
            return root.Path + string.Concat(steps);
        }
    }

    internal string Subscript(long index)
    {
        if (Owner is not Array { Rank: > 1 } array) return HasIndex ? $"[{index}]" : "";
        var indices = new long[array.Rank];
        for (int axis = array.Rank - 1; axis >= 0; axis--)
            (index, indices[axis]) = Math.DivRem(index, array.GetLength(axis));
        return $"[{string.Join(", ", indices)}]";
    }
}

/// <summary>One leaf of one element of a region.</summary>
internal readonly record struct Place(Region Region, long Index, Leaf Leaf)
{
    internal long Offset => Index * Region.Anatomy.Size + Leaf.Offset;

    internal ref byte Now => ref Unsafe.Add(ref Region.Start, (nint)Offset);

    internal string Step => Region.Subscript(Index) + Leaf.Path;

    internal string Path => Region.Path + Step;
}
