using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Statics through which a kernel learns the members of an enum.</summary>
internal static class KernelEnum<T> where T : struct, Enum
{
    internal static readonly T[] Values = Enum.GetValues<T>();
    internal static readonly string[] Names = Enum.GetNames<T>();

    /// <summary>For each value, the one of its names that .NET prints.</summary>
    internal static readonly string?[] UsualNames = Array.ConvertAll(Values, Enum.GetName);

    internal static readonly bool IsFlags = typeof(T).IsDefined(typeof(FlagsAttribute), inherit: false);
    internal static readonly Type Integer = Enum.GetUnderlyingType(typeof(T));
}
