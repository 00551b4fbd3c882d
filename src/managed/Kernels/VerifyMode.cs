using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Whether HYBRIDIZER_VERIFY is set.</summary>
internal static class VerifyMode
{
    /// <summary>Read when a launcher is compiled, so a launch does not test it.</summary>
    internal static readonly bool IsOn =
        Environment.GetEnvironmentVariable("HYBRIDIZER_VERIFY") is { Length: > 0 } and not "0";
}
