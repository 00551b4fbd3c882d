using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// An array or object graph that <see cref="HybRunner.KeepResident"/> keeps on the device. That runner's launches use
/// the device's copy, and nothing crosses until it is refreshed or disposed, which waits for those that are running.
/// A refresh throws <see cref="InvalidOperationException"/> if the host and a kernel have changed the same value.
/// </summary>
public sealed class ResidentGraph : IDisposable
{
    // Null if kernels run in .NET, on the host's own objects.
    readonly Keeper? keeper;

    internal ResidentGraph(HybRunner runner, object root)
    {
        if (runner.Satellite is null) return;
        keeper = new Keeper(runner, runner.Satellite, runner.EnterDevice, root, this);
        keeper.Start();
    }

    /// <summary>Does what <see cref="Dispose"/> does, so that the kernels' writes are not lost.</summary>
    ~ResidentGraph()
    {
        try
        {
            keeper?.Dispose();
        }
        catch (Exception error)
        {
            HybLog.Write(HybLogLevel.Error, $"a ResidentGraph was dropped without Dispose. {error.Message}");
        }
    }

    /// <summary>Stores what kernels have changed into the host's own arrays and objects.</summary>
    public void RefreshHost()
    {
        if (keeper is null) return;
        ObjectDisposedException.ThrowIf(keeper.IsDisposed, this);
        keeper.RefreshHost();
        Faults.ThrowIfDeferred();
        GC.KeepAlive(this);
    }

    /// <summary>Refreshes the host, and replaces the device's copy with the graph as it then is.</summary>
    public void RefreshDevice()
    {
        if (keeper is null) return;
        ObjectDisposedException.ThrowIf(keeper.IsDisposed, this);
        keeper.RefreshDevice(isAsked: true);
        Faults.ThrowIfDeferred();
        GC.KeepAlive(this);
    }

    /// <summary>Refreshes the host and frees the device's copy. Later launches copy the graph as usual.</summary>
    public void Dispose()
    {
        GC.SuppressFinalize(this);
        if (keeper is null or { IsDisposed: true }) return;
        keeper.Dispose();
        Faults.ThrowIfDeferred();
    }
}
