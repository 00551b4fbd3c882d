using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

internal enum ItemKind
{
    /// <summary>An object or a boxed value.</summary>
    Object,
    /// <summary>The owner is its <see cref="StaticAddress"/>.</summary>
    Static,
    String,
    /// <summary>The object in which an array travels as object or interface.</summary>
    Box,
    /// <summary>The device object of a resident array: a <see cref="Node"/>.</summary>
    ObjectNode,
    /// <summary>Those of an array.</summary>
    Elements,
    /// <summary>The elements of a span or a ref. The owner is a <see cref="View"/>.</summary>
    View,
    /// <summary>Elements that are a <see cref="Node"/>.</summary>
    ElementsNode,
}

/// <summary>Something of the host's that kernels reach, and where its copy is. A graph may have millions.</summary>
internal readonly unsafe struct Item
{
    const int KindBits = 3, OffsetShift = 24;

    internal readonly object Owner;
    readonly ulong bits;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Item(object owner, ItemKind kind, long offset, Layout layout)
    {
        Owner = owner;
        bits = (ulong)offset << OffsetShift | (uint)layout.Number << KindBits | (uint)kind;
    }

    internal ItemKind Kind => (ItemKind)(bits & (1 << KindBits) - 1);

    /// <summary>In the image.</summary>
    internal long Offset => (long)(bits >> OffsetShift);

    internal int Node => (int)Offset;

    internal bool IsNode => Kind is ItemKind.ObjectNode or ItemKind.ElementsNode;

    /// <summary>An array is two items if kernels also use it as an object.</summary>
    internal bool IsSequence => Kind >= ItemKind.Elements;

    /// <summary>Whether the image has a copy of host memory that can change.</summary>
    internal bool IsCopy => Kind is ItemKind.Object or ItemKind.Static or ItemKind.Elements or ItemKind.View;

    internal Layout Layout => Layout.Numbered((int)((bits & (1 << OffsetShift) - 1) >> KindBits));

    /// <summary>How many values of its layout follow each other.</summary>
    internal long Count
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Kind == ItemKind.Elements ? Unsafe.As<Array>(Owner).LongLength
            : Kind == ItemKind.View ? Unsafe.As<View>(Owner).Count : 1;
    }

    /// <summary>Of a copy, the first byte of the original.</summary>
    internal ref byte Host
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            if (Kind == ItemKind.Object) return ref ClrMemory.Fields(Owner);
            if (Kind == ItemKind.Elements) return ref ClrMemory.Elements(Unsafe.As<Array>(Owner));
            return ref Kind == ItemKind.View ? ref *((View)Owner).Start : ref ((StaticAddress)Owner)();
        }
    }
}

/// <summary>
/// Items with consecutive numbers that lie one after the other in the image, or a slice of one long sequence. It is
/// the unit in which threads share work.
/// </summary>
internal struct Run
{
    internal int First, End;

    /// <summary>Of a slice, its elements. Otherwise both are 0.</summary>
    internal long From, To;

    /// <summary>Its offset in the image.</summary>
    internal long Start;

    /// <summary>The room that it needs in a <see cref="Baseline"/>, and its offset there.</summary>
    internal long BaselineSize, BaselineStart;

    /// <summary>Each thread may have its own, so only the launching one can find it.</summary>
    internal bool IsStatic;

    /// <summary>The parameter or static through which it was first reached, for messages.</summary>
    internal string Origin;

    /// <summary>How many values of the item are in it.</summary>
    internal readonly long CountOf(in Item item) => To > 0 ? To - From : item.Count;
}

/// <summary>Work on each run of a graph, which several threads may do at once.</summary>
internal interface IRunVisitor
{
    void Visit(in Run run);
}
