using System;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

internal enum StepKind { Bytes, Object, Array, Delegate, Type, ResidentData }

/// <summary>One piece of a value: where it is on each side, and how it crosses.</summary>
/// <param name="Kind">How it crosses.</param>
/// <param name="Host">Its offset in the CLR's value.</param>
/// <param name="Device">Its offset in the device's value.</param>
/// <param name="Size">Its size on the device.</param>
/// <param name="Type">Of a reference, the declared type.</param>
/// <param name="Written">Whether some kernel may assign it.</param>
internal readonly record struct Step(StepKind Kind, int Host, int Device, int Size, DeviceType? Type, bool Written)
{
    internal int HostSize => Kind == StepKind.Bytes ? Size : IntPtr.Size;
}

/// <summary>A field in which a collection of .NET keeps what a property made when it was first read.</summary>
/// <param name="Host">The field's offset in the CLR's object.</param>
/// <param name="Property">The property that fills it.</param>
internal readonly record struct CachedView(int Host, PropertyInfo Property);

/// <summary>How a value, or the contents of an object, crosses to the device; nested structs are flattened.</summary>
internal sealed class Layout
{
    internal static readonly Layout OfByte = OfBytes(1);

    internal readonly int HostSize, DeviceSize;
    internal readonly Step[] Steps;

    /// <summary>Both sides have the same bytes.</summary>
    internal readonly bool IsBlittable;

    internal readonly bool HasReferences, IsWritten;

    internal Layout(int hostSize, int deviceSize, Step[] steps)
    {
        (HostSize, DeviceSize, Steps) = (hostSize, deviceSize, steps);
        IsBlittable = hostSize == deviceSize;
        foreach (Step step in steps)
        {
            HasReferences |= step.Kind != StepKind.Bytes;
            IsWritten |= step.Written;
            IsBlittable &= step.Kind == StepKind.Bytes && step.Host == step.Device;
        }
    }

    /// <summary>Of the manifest's type that it lays out, if there is one.</summary>
    internal int TypeId { get; set; }

    /// <summary>Those that kernels may fill. The host does it first, since what a kernel makes cannot stay.</summary>
    internal CachedView[] CachedViews { get; init; } = [];

    internal static Layout OfBytes(int size) =>
        new(size, size, [new Step(StepKind.Bytes, 0, 0, size, null, Written: true)]);

    /// <summary>Whether the same host memory seen through either layout gives the same device memory.</summary>
    internal bool Matches(Layout other) =>
        this == other || (IsBlittable && other.IsBlittable) || (IsObjectPointer && other.IsObjectPointer);

    bool IsObjectPointer => DeviceSize == 8 && Steps is [{ Kind: StepKind.Object }];
}
