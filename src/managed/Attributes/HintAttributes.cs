using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A hint from existing programs that a method only computes. The transcoder works that out itself.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property | AttributeTargets.Class | AttributeTargets.Struct)]
public sealed class HybridArithmeticFunctionAttribute : Attribute;

/// <summary>A hint from existing programs that data is only read. The transcoder works that out itself.</summary>
[AttributeUsage(AttributeTargets.All)]
public sealed class ReadOnlyAttribute : Attribute;

/// <summary>A hint from existing programs that data is only written. The transcoder works that out itself.</summary>
[AttributeUsage(AttributeTargets.All)]
public sealed class WriteOnlyAttribute : Attribute;

/// <summary>A hint from existing programs that kernels allocate this type. They may do so without it.</summary>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct)]
public sealed class AllocatableTypeAttribute(string name) : Attribute
{
    /// <summary>The native type.</summary>
    public string Name { get; } = name;
}

/// <summary>A hint from existing programs that gives a type's native size. Sizes come from the satellite.</summary>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct)]
public sealed class ICustomMarshalledSizeAttribute(int size) : Attribute
{
    /// <summary>The size in bytes.</summary>
    public int Size { get; } = size;
}
