using System;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A launch that .NET runs as one call. A grid of one thread would give other results than the launch asked for, so
/// thread indices throw in it, and in the parallel loops that it starts.
/// </summary>
internal sealed class GridlessLaunch : IDisposable
{
    static readonly AsyncLocal<GridlessLaunch?> Current = new();

    // Spares ordinary direct calls the look-up.
    static bool hasAnyRun;

    readonly GridlessLaunch? outer = Current.Value;
    readonly Func<Exception> refuse;

    internal GridlessLaunch(Func<Exception> refuse) => (this.refuse, Current.Value, hasAnyRun) = (refuse, this, true);

    /// <summary>What a thread index threw, which the kernel may have caught.</summary>
    internal Exception? Refusal { get; private set; }

    internal static void RefuseGrid()
    {
        if (hasAnyRun && Current.Value is { } launch) throw launch.Refusal ??= launch.refuse();
    }

    public void Dispose() => Current.Value = outer;
}
