namespace Hybridizer.Runtime.CUDAImports;

internal static class KernelContext
{
    /// <summary>The transcoder takes this as true, and never looks at the branch that only the host runs.</summary>
    internal static bool InKernel => false;
}
