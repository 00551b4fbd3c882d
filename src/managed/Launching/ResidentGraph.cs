using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// An array or object graph that <see cref="HybRunner.KeepResident"/> keeps on the device. That runner's launches use
/// the device's copy, and nothing crosses until it is refreshed or disposed. Do neither while one of them is running.
/// </summary>
public sealed class ResidentGraph : IDisposable
{
    readonly HybRunner runner;
    readonly object root;
    KeptGraph? current;

    internal ResidentGraph(HybRunner runner, object root)
    {
        (this.runner, this.root) = (runner, root);
        Upload();
    }

    /// <summary>Stores what kernels have written into the host's own arrays and objects.</summary>
    public void RefreshHost()
    {
        ObjectDisposedException.ThrowIf(current is null, this);
        try
        {
            current.StoreIntoHost();
        }
        catch (Exception error) when (error is NotSupportedException or ArrayTypeMismatchException)
        {
            // The device's copy has a pointer that leads nowhere; the host's is whole.
            Upload();
            throw;
        }
    }

    /// <summary>Replaces the device's copy with the graph as it is now on the host.</summary>
    public void RefreshDevice()
    {
        ObjectDisposedException.ThrowIf(current is null, this);
        Upload();
    }

    /// <summary>Refreshes the host and frees the device's copy. Later launches copy the graph as usual.</summary>
    public void Dispose()
    {
        if (current is null) return;
        try
        {
            current.StoreIntoHost();
        }
        finally
        {
            Replace(null);
        }
    }

    /// <summary>
    /// After a launch. A pointer that would outlive its target is found now, before a kernel follows it.
    /// </summary>
    void NoteWrite(bool couldPointOutside)
    {
        current!.IsChanged = true;
        if (couldPointOutside) RefreshHost();
    }

    void Upload()
    {
        using DeviceScope scope = runner.EnterDevice();
        Replace(new KeptGraph(runner.Satellite, root) { NoteWrite = NoteWrite });
    }

    void Replace(KeptGraph? next)
    {
        runner.ReplaceKept(current, next);
        current?.Dispose();
        current = next;
    }
}
