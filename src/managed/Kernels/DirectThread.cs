using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The thread of a grid that .NET is running as a reference.</summary>
internal sealed class DirectThread : IDisposable
{
    internal dim3 Grid, Block, BlockIndex, Index;

    [ThreadStatic] static DirectThread? current;

    /// <summary>Null in an ordinary direct call. Without HYBRIDIZER_VERIFY, the JIT compiler knows that.</summary>
    internal static DirectThread? Current
    {
        get
        {
            GridlessLaunch.RefuseGrid();
            return VerifyMode.IsOn ? current : null;
        }
    }

    /// <summary>Makes it the current one until it is disposed.</summary>
    internal DirectThread Enter() => current = this;

    public void Dispose() => current = null;
}
