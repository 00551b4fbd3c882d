using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What a parameter or static asks for all that it reaches. A node gets the union over its roots.</summary>
[Flags]
internal enum Direction : byte
{
    None = 0,
    Send = 1,
    Return = 2,
    Written = 4,
    All = Send | Return | Written,
}

internal enum NodeKind : byte
{
    /// <summary>An argument passed by value, in the image.</summary>
    Argument,
    /// <summary>A static field, in the image. The owner is its <see cref="StaticAddress"/>.</summary>
    Static,
    /// <summary>An object or a boxed value, in the image.</summary>
    Object,
    /// <summary>A string, in the image.</summary>
    String,
    /// <summary>The object in which an array travels as object or interface, in the image.</summary>
    ArrayBox,
    /// <summary>Elements that are converted, in the image.</summary>
    Elements,
    /// <summary>Elements that cross as they are: a buffer of its own.</summary>
    Pinned,
    /// <summary>A buffer that stays on the device. The owner is its <see cref="ResidentMemory"/>.</summary>
    Resident,
    /// <summary>The device object of a resident array, which is a resident buffer too.</summary>
    ResidentObject,
    /// <summary>Something inside a <see cref="KeptGraph"/>. Its one link leads to that graph's buffer.</summary>
    Kept,
}

/// <summary>A piece of host memory that kernels can reach.</summary>
internal unsafe struct Node
{
    internal NodeKind Kind;
    internal Direction Direction;

    /// <summary>The host object; null for the memory of a span or a ref, which is at <see cref="Pointer"/>.</summary>
    internal object? Owner;

    /// <summary>Of a span or ref, the pinned memory. Of a resident buffer, the HybResident.</summary>
    internal void* Pointer;

    internal Layout? Layout;

    /// <summary>How many values of that layout follow each other.</summary>
    internal long Count;

    /// <summary>Its offset in the image, or in its buffer.</summary>
    internal long Offset;

    internal int Buffer;
    internal int FirstLink, LinkCount;

    /// <summary>The parameter or static through which it was first reached, for messages.</summary>
    internal string Origin;

    internal readonly bool IsInImage => Kind <= NodeKind.Elements;

    internal readonly bool IsSequence => Kind is NodeKind.Elements or NodeKind.Pinned;

    internal readonly bool ComesBack => Direction.Has(Direction.Return | Direction.Written);

    internal readonly long HostBytes => Count * Layout!.HostSize;

    internal readonly ref byte Host
    {
        get
        {
            if (Owner is null) return ref Unsafe.AsRef<byte>(Pointer);
            if (Kind == NodeKind.Static) return ref ((StaticAddress)Owner)();
            return ref IsSequence ? ref ClrMemory.Elements((Array)Owner) : ref ClrMemory.Fields(Owner);
        }
    }
}

/// <summary>
/// A pointer at <paramref name="Place"/> in the image, to <paramref name="Delta"/> bytes into a node.
/// </summary>
internal readonly record struct Link(long Place, int Target, long Delta = 0)
{
    /// <summary>The place of a link that stores no pointer: it only says that one node reaches another.</summary>
    internal const long Nowhere = -1;
}

internal static class Directions
{
    // Enum.HasFlag boxes until the JIT optimises its caller, and a launch must not allocate.
    internal static bool Has(this Direction direction, Direction wanted) => (direction & wanted) == wanted;

    internal static Direction From(HybAccess access)
    {
        Direction direction = (access & (HybAccess.In | HybAccess.Out)) switch
        {
            HybAccess.In => Direction.Send,
            HybAccess.Out => Direction.Return,
            _ => Direction.Send | Direction.Return,
        };
        return (access & HybAccess.Written) != 0 ? direction | Direction.Written : direction;
    }
}
