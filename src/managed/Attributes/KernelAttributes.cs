using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Marks code meant for kernels. It is optional: all that an entry point reaches is translated.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property | AttributeTargets.Constructor)]
public class KernelAttribute : Attribute
{
    /// <summary>Keeps the member's own name.</summary>
    public KernelAttribute() { }

    /// <summary>Gives the stem of the native symbol.</summary>
    public KernelAttribute(string name) => Name = name;

    /// <summary>The stem of the native symbol, or null for the member's own name.</summary>
    public string? Name { get; set; }
}

/// <summary>Marks a void method that a <see cref="HybRunner"/> can launch.</summary>
[AttributeUsage(AttributeTargets.Method)]
public class EntryPointAttribute : KernelAttribute
{
    /// <summary>Keeps the method's own name.</summary>
    public EntryPointAttribute() { }

    /// <summary>Gives the stem of the native symbol. C# still launches the method by its own name.</summary>
    public EntryPointAttribute(string name) : base(name) { }

    /// <summary>Accepted for existing programs. Shared memory is sized at each launch.</summary>
    public uint SharedSize { get; set; } = 8192;

    /// <summary>Accepted for existing programs. Kernels are always compiled ahead of time.</summary>
    public bool Nvrtc { get; set; }
}

/// <summary>CUDA's <c>__launch_bounds__</c> for an entry point.</summary>
[AttributeUsage(AttributeTargets.Method)]
public sealed class LaunchBoundsAttribute : Attribute
{
    /// <summary>Leaves the bounds to the properties.</summary>
    public LaunchBoundsAttribute() { }

    /// <summary>Gives both bounds.</summary>
    public LaunchBoundsAttribute(int maxThreadsPerBlock, int minBlocksPerMultiprocessor)
    {
        MaxThreadsPerBlock = maxThreadsPerBlock;
        MinBlocksPerMultiprocessor = minBlocksPerMultiprocessor;
    }

    /// <summary>The largest block that the kernel is launched with.</summary>
    public int MaxThreadsPerBlock { get; set; }

    /// <summary>How many blocks should fit on one multiprocessor.</summary>
    public int MinBlocksPerMultiprocessor { get; set; }
}

/// <summary>
/// On the SIMD flavors, vectorises the loops of an entry point, or of all in an assembly, even where the transcoder
/// expects scalar code to be quicker.
/// </summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Assembly)]
public sealed class AlwaysVectoriseAttribute : Attribute;

/// <summary>A kind of processor that kernels are compiled for.</summary>
public enum HybridizerFlavor
{
    /// <summary>NVIDIA GPUs.</summary>
    CUDA = 1,
    /// <summary>The CPU, through OpenMP.</summary>
    OMP = 2,
    /// <summary>The CPU, with 256-bit vectors.</summary>
    AVX = 3,
    /// <summary>The CPU, with 512-bit vectors.</summary>
    AVX512 = 11,
}

/// <summary>Leaves a member or type out of the translation.</summary>
[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
public sealed class HybridizerIgnoreAttribute : Attribute
{
    /// <summary>On every flavor.</summary>
    public HybridizerIgnoreAttribute() { }

    /// <summary>On the flavors named, in any case and separated by spaces, commas or semicolons.</summary>
    public HybridizerIgnoreAttribute(string flavors) { }

    /// <summary>On the flavors listed.</summary>
    public HybridizerIgnoreAttribute(params HybridizerFlavor[] flavors) { }
}

/// <summary>Marks a method that only computes. It is optional: the transcoder works that out itself.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property | AttributeTargets.Class | AttributeTargets.Struct)]
public sealed class HybridArithmeticFunctionAttribute : Attribute;

/// <summary>Marks an interface that serves as a generic constraint. It is optional.</summary>
[AttributeUsage(AttributeTargets.Interface)]
public sealed class HybridTemplateConceptAttribute : Attribute;

/// <summary>Asks for a class or a generic instance that the build cannot find in the host code.</summary>
[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
public sealed class HybridRegisterTemplateAttribute : Attribute
{
    /// <summary>For use with <see cref="Specialize"/>.</summary>
    public HybridRegisterTemplateAttribute() { }

    /// <summary>For a class that <c>typeof</c> cannot name, such as a private one.</summary>
    /// <param name="typeName">As <see cref="Type.GetType(string)"/> takes it.</param>
    public HybridRegisterTemplateAttribute(string typeName) => TypeName = typeName;

    /// <summary>The name that was given, if any.</summary>
    public string? TypeName { get; }

    /// <summary>The instance, such as <c>typeof(Pricer&lt;European&gt;)</c>.</summary>
    public Type? Specialize { get; set; }
}

/// <summary>Names the satellite that a runner loads when it is given no name.</summary>
[AttributeUsage(AttributeTargets.Assembly)]
public sealed class HybRunnerDefaultSatelliteNameAttribute(string name) : Attribute
{
    /// <summary>A path, absolute or relative to the program's folder.</summary>
    public string Name { get; } = name;
}
