using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Statics through which a kernel learns the members of an enum.</summary>
internal static class KernelEnum<T> where T : struct, Enum
{
    internal static readonly T[] Values = Enum.GetValues<T>();
    internal static readonly string[] Names = Enum.GetNames<T>();
}
