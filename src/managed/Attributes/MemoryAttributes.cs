using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Has CUDA kernels read a static array from constant memory.</summary>
[AttributeUsage(AttributeTargets.Field | AttributeTargets.Property)]
public sealed class ConstantMemoryAttribute : Attribute;

/// <summary>
/// Puts a static array in shared memory: each block has its own, which starts unset.
/// </summary>
[AttributeUsage(AttributeTargets.All)]
public sealed class SharedMemoryAttribute : Attribute
{
    /// <summary>Of the size that the field's initialiser gives.</summary>
    public SharedMemoryAttribute() { }

    /// <summary>Of the given element and length.</summary>
    public SharedMemoryAttribute(Type element, int count) { }
}

/// <summary>Where a <see cref="HybridConstantAttribute"/> field would like to live.</summary>
public enum ConstantLocation
{
    /// <summary>CUDA's constant memory.</summary>
    ConstantMemory,
    /// <summary>Ordinary device memory.</summary>
    GlobalMemory,
}

/// <summary>Marks a static field that kernels only read.</summary>
[AttributeUsage(AttributeTargets.Field | AttributeTargets.Property)]
public sealed class HybridConstantAttribute : Attribute
{
    /// <summary>In global memory, unless <see cref="Location"/> says otherwise.</summary>
    public HybridConstantAttribute() { }

    /// <summary>In the given memory.</summary>
    public HybridConstantAttribute(ConstantLocation location) => Location = location;

    /// <summary>The preferred memory.</summary>
    public ConstantLocation Location { get; set; } = ConstantLocation.GlobalMemory;

    /// <summary>The room for it in constant memory, in elements; or -1 for the length that it starts with.</summary>
    public int MaxSize { get; set; } = -1;

    /// <summary>The name of its constant memory in the generated code.</summary>
    public string? Symbol { get; set; }
}
