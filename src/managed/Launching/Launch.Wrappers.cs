using System;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

public sealed partial class HybRunner
{
    internal HybRunner(Satellite satellite) => Satellite = satellite;
}

// An exported wrapper function has the arguments, but only .NET has the statics and formats text.
internal sealed unsafe partial class Launch
{
    // Stands for a `this` that is in the block of arguments already.
    static readonly object AlreadyPassed = new();

    /// <summary>Called by name from wrappers.c.</summary>
    [UnmanagedCallersOnly]
    static cudaError_t RunForWrapper(nint path, nint flavor, HybLaunch* request)
    {
        try
        {
            RunWithArguments(Satellite.Load(Marshal.PtrToStringUTF8(path)!, Marshal.PtrToStringUTF8(flavor)!), request);
            return cudaError_t.cudaSuccess;
        }
        catch (Exception error)
        {
            Console.Error.WriteLine($"hybridizer: {error.GetType()}: {error.Message}");
            return cudaError_t.cudaErrorLaunchFailure;
        }
    }

    static void RunWithArguments(Satellite satellite, HybLaunch* request)
    {
        HybEntryPoint* entry = satellite.Manifest->EntryPoints + request->EntryPoint;
        var settings = new LaunchSettings(request->Shape.Grid, request->Shape.Block, request->Shape.SharedBytes,
            HasShape: true, request->Stream, UseGridSync: (request->Flags & HybLaunch.GridSync) != 0);
        var runner = new HybRunner(satellite);
        Kernel kernel = runner.FindKernel(satellite.Types.FindMethod(entry->Method));
        // A wrapper's arguments are addresses, so no trial of it could be undone.
        foreach (CheckedClass each in kernel.RunStaticConstructors()) StaticConstructors.NoteReached(each.Type);
        CheckedClass[] failed = kernel.RunStaticConstructors();
        Launch launch = Open(runner, kernel, settings, AlreadyPassed, mayBeDirect: true);
        try
        {
            launch.unready = failed;
            NativeMemory.Copy(request->Arguments, launch.graph.Image.Start, (nuint)entry->ArgumentsSize);
            launch.Run();
        }
        finally
        {
            launch.End();
        }
    }
}
