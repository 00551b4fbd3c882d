using System;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What names a kernel.</summary>
/// <param name="Code">The entry point, or the lambda.</param>
/// <param name="Driver">Of an inline kernel: the method that takes a delegate to the code, and runs it in .NET.</param>
/// <param name="CanStop">It is the one that is launched with a token.</param>
internal sealed record KernelMethod(MethodInfo Code, MethodInfo? Driver = null, bool CanStop = false)
{
    /// <summary>The method whose arguments a launch is given.</summary>
    internal MethodInfo Called => Driver ?? Code;

    internal bool HasResult { get; } = (Driver ?? Code).ReturnType != typeof(void);

    internal bool CanBeKernel => Driver is not null || Code.IsDefined(typeof(EntryPointAttribute), inherit: false);

    /// <summary>A lambda goes by the method that it is written in.</summary>
    public override string ToString()
    {
        if (Driver is null) return $"{Code.DeclaringType}.{Code.Name}";
        Type? owner = Code.DeclaringType;
        while (owner is { DeclaringType: { } outer } && owner.Name.StartsWith('<')) owner = outer;
        return $"{owner?.Name}.{Code.Name.TrimStart('<').Split('>')[0]}.{Driver.Name}";
    }
}
