using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What a kernel may do to all that a parameter or static reaches.</summary>
[Flags]
internal enum Direction : byte { None = 0, Written = 1 }

internal enum NodeKind : byte
{
    /// <summary>Elements that cross as they are. The owner is an array or a <see cref="View"/>.</summary>
    Pinned,
    /// <summary>A buffer that stays on the device. The owner is its <see cref="ResidentMemory"/>.</summary>
    Resident,
    /// <summary>The device object of a resident array, which is a resident buffer too.</summary>
    ResidentObject,
    /// <summary>The image of a <see cref="KeptGraph"/>. The owner is its <see cref="ResidentMemory"/>.</summary>
    Kept,
}

/// <summary>A buffer that kernels reach besides the image.</summary>
internal unsafe struct Node
{
    internal NodeKind Kind;
    internal bool IsWritten;
    internal object Owner;

    /// <summary>Of a resident array's device object.</summary>
    internal HybResident* DeviceObject;

    /// <summary>Of pinned elements.</summary>
    internal Layout? Layout;

    /// <summary>Where kernels see it, once that is known.</summary>
    internal long Address;

    /// <summary>The parameter or static through which it was first reached, for messages.</summary>
    internal string Origin;

    /// <summary>Null for pinned elements.</summary>
    internal readonly HybResident* Resident => Owner is ResidentMemory memory ? memory.Native : DeviceObject;

    /// <summary>Pinned elements, described as those in the image are.</summary>
    internal readonly Item Elements => new(Owner, Owner is View ? ItemKind.View : ItemKind.Elements, 0, Layout!);
}

/// <summary>
/// A pointer at <paramref name="Place"/> in the image, to <paramref name="Delta"/> bytes into a node or the image.
/// </summary>
internal readonly record struct Link(long Place, int Target, long Delta)
{
    /// <summary>In place of a node.</summary>
    internal const int Image = -1;
}

internal static class Directions
{
    // Enum.HasFlag boxes until the JIT optimises its caller, and a launch must not allocate.
    internal static bool Has(this Direction direction, Direction wanted) => (direction & wanted) == wanted;

    internal static Direction From(HybAccess access) =>
        (access & HybAccess.Written) != 0 ? Direction.Written : Direction.None;
}
