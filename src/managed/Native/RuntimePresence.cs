using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A package has the native runtime for some platforms only. On the others, kernels run in .NET.</summary>
internal static class RuntimePresence
{
    internal static readonly bool IsPresent = Probe();

    static bool Probe()
    {
        try
        {
            return NativeRuntime.LastMessage is not null;
        }
        catch (Exception error) when (error is DllNotFoundException or BadImageFormatException)
        {
            return false;
        }
    }
}
