using System;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Which trace calls print in a direct call. The program's satellite says so, which keeps the two from disagreeing.
/// </summary>
internal static unsafe class TraceGate
{
    static readonly Lazy<HybTrace> Options = new(Read);

    internal static bool Admits(int level, uint mask, long id, long block)
    {
        HybTrace options = Options.Value;
        return options.Level >= 0 && level <= options.Level && (mask & options.Mask) != 0
            && (options.FirstId < 0 || id >= options.FirstId) && id <= options.LastId
            && (options.Block < 0 || block == options.Block);
    }

    // The flavors of one build agree. Reading a manifest needs no GPU.
    static HybTrace Read()
    {
        Assembly user = LoadContexts.Callers().FirstOrDefault() ?? LoadContexts.Library;
        foreach (var (path, flavor, _) in SatelliteSearch.ByAssembly(user, [.. Flavors.All]))
        {
            if (!File.Exists(path)) continue;
            nint satellite;
            NativeRuntime.Check(NativeHosting.hyb_satellite_open(path, flavor, &satellite));
            HybTrace options = NativeRuntime.hyb_satellite_manifest(satellite)->Trace;
            NativeHosting.hyb_satellite_close(satellite);
            return options;
        }
        HybLog.Write(HybLogLevel.Warning, "KernelTrace prints nothing: the trace options are in the program's " +
            $"satellite, and there is none in {AppContext.BaseDirectory}");
        return new HybTrace { Level = -1 };
    }
}
