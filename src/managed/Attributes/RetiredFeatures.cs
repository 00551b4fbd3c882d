using System;
using System.IO;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// For existing programs: plain .NET is one lane. In a kernel it is a build error; use <see cref="threadIdx"/> and
/// <see cref="blockDim"/>.
/// </summary>
public static class VectorUnit
{
    /// <summary>The lane.</summary>
    public static int ID => 0;

    /// <summary>The number of lanes.</summary>
    public static int Count => 1;
}

/// <summary>
/// For existing programs: a method that a kernel launches as a grid of its own. Reaching it is a build error.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
public sealed class CUDADynamicParallelismAttribute(params int[] shape) : Attribute
{
    /// <summary>The sizes of the grid and of its blocks.</summary>
    public int[] Shape { get; } = shape;
}

/// <summary>
/// For existing programs: a type that writes its own native form. Its fields are marshalled instead and these methods
/// are never called, so it is a build error to hand one that is or holds a reference to a native function.
/// </summary>
public interface ICustomMarshalled
{
    /// <summary>Writes the native form.</summary>
    void MarshalTo(BinaryWriter bw, HybridizerFlavor flavor);

    /// <summary>Reads the native form.</summary>
    void UnmarshalFrom(BinaryReader br, HybridizerFlavor flavor);
}
