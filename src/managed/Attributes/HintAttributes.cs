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

/// <summary>A hint from existing programs that gives a width for CPU vectors. The flavor decides that.</summary>
[AttributeUsage(AttributeTargets.All)]
public sealed class HybridVectorWidthAttribute(int width) : Attribute
{
    /// <summary>The number of lanes.</summary>
    public int Width { get; } = width;
}

/// <summary>What an <see cref="InlineHintAttribute"/> would like.</summary>
public enum InlinePolicy
{
    /// <summary>As the compiler likes.</summary>
    Default,
    /// <summary>The body in every caller.</summary>
    Always,
    /// <summary>A call in every caller.</summary>
    Never,
}

/// <summary>A hint from existing programs about inlining. The compilers decide that.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property | AttributeTargets.Constructor)]
public sealed class InlineHintAttribute(InlinePolicy policy) : Attribute
{
    /// <summary>The preference.</summary>
    public InlinePolicy Policy { get; } = policy;
}

/// <summary>A hint from existing programs against inlining. The compilers decide that.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property | AttributeTargets.Constructor)]
public sealed class HybNoInlineAttribute : Attribute;

/// <summary>A hint from existing programs that a method needs no thread. The transcoder can tell.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property | AttributeTargets.Constructor)]
public sealed class HybridNakedFunctionAttribute : Attribute;

/// <summary>Accepted for existing programs. The build's own options choose flavors and line information.</summary>
[AttributeUsage(AttributeTargets.Assembly)]
public sealed class HybridAssemblyAttribute : Attribute
{
    /// <summary>Has no effect.</summary>
    public bool GenerateLineInfo { get; set; }

    /// <summary>Has no effect.</summary>
    public string[]? TargetFlavors { get; set; }
}

/// <summary>What a <see cref="ReturnTypeInferenceAttribute"/> says of a result.</summary>
public enum VectorizerIntrinsicReturn
{
    /// <summary>Nothing.</summary>
    Unknown,
    /// <summary>It is the same in all lanes.</summary>
    Unchanged,
    /// <summary>It differs between lanes.</summary>
    Vectorized,
    /// <summary>It differs between lanes if an argument does.</summary>
    VectorTransitive,
}

/// <summary>A hint from existing programs about a result on vector flavors. The transcoder works that out.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property)]
public sealed class ReturnTypeInferenceAttribute : Attribute
{
    /// <summary>Leaves it to the properties.</summary>
    public ReturnTypeInferenceAttribute() { }

    /// <summary>Gives the kind of result.</summary>
    public ReturnTypeInferenceAttribute(VectorizerIntrinsicReturn result) => Return = result;

    /// <summary>The kind of result.</summary>
    public VectorizerIntrinsicReturn Return { get; set; }

    /// <summary>The argument that the result follows.</summary>
    public int Index { get; set; }
}
