using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A kernel calls the named native function in place of this method; the host runs its body.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property | AttributeTargets.Constructor,
    AllowMultiple = true)]
public sealed class IntrinsicFunctionAttribute : Attribute
{
    /// <summary>The native function has the method's name, unless <see cref="Name"/> is set.</summary>
    public IntrinsicFunctionAttribute() { }

    /// <summary>Names the native function on every flavor.</summary>
    public IntrinsicFunctionAttribute(string name) => Name = name;

    /// <summary>Names the native function on one flavor.</summary>
    public IntrinsicFunctionAttribute(string name, int flavor) => (Name, Flavor) = (name, flavor);

    /// <summary>The native function.</summary>
    public string? Name { get; set; }

    /// <summary>A <see cref="HybridizerFlavor"/>, or 0 for all.</summary>
    public int Flavor { get; set; }

    /// <summary>Whether the function takes only the declared arguments.</summary>
    public bool IsNaked { get; set; }

    /// <summary>Whether the function is a member of its first argument.</summary>
    public bool IsMember { get; set; }

    /// <summary>Whether kernels run the method's own body, since no header has the function.</summary>
    public bool GenerateSource { get; set; }
}

/// <summary>A kernel evaluates a native expression in place of this property or getter.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property | AttributeTargets.Field, AllowMultiple = true)]
public sealed class IntrinsicConstantAttribute(string name) : Attribute
{
    /// <summary>The native expression.</summary>
    public string Name { get; set; } = name;

    /// <summary>A <see cref="HybridizerFlavor"/>, or 0 for all.</summary>
    public int Flavor { get; set; }
}

/// <summary>This type stands for a native type. A class cannot, since the transcoder lays objects out.</summary>
[AttributeUsage(AttributeTargets.Struct | AttributeTargets.Enum, AllowMultiple = true)]
public sealed class IntrinsicTypeAttribute(string name) : Attribute
{
    /// <summary>The native type.</summary>
    public string Name { get; set; } = name;

    /// <summary>A <see cref="HybridizerFlavor"/>, or 0 for all.</summary>
    public int Flavor { get; set; }
}

/// <summary>Code that uses this type includes a native header.</summary>
[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
public sealed class IntrinsicIncludeAttribute(string filename) : Attribute
{
    /// <summary>The header.</summary>
    public string Filename { get; set; } = filename;

    /// <summary>A <see cref="HybridizerFlavor"/>, or 0 for all.</summary>
    public int Flavor { get; set; }
}

/// <summary>An <see cref="IntrinsicIncludeAttribute"/> for the CUDA flavor alone.</summary>
[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
public sealed class IntrinsicIncludeCUDAAttribute(string filename) : Attribute
{
    /// <summary>The header.</summary>
    public string Filename { get; } = filename;
}

/// <summary>An <see cref="IntrinsicIncludeAttribute"/> for the CPU flavors alone.</summary>
[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
public sealed class IntrinsicIncludeOMPAttribute(string filename) : Attribute
{
    /// <summary>The header.</summary>
    public string Filename { get; } = filename;
}
