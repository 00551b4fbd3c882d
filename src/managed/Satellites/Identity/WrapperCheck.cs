using System;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Keeps an exported wrapper from running a stale kernel. See the native runtime's stale_wrappers.c.</summary>
internal static unsafe class WrapperCheck
{
    enum Verdict { Stale, CurrentForNow, CurrentForGood }

    [UnmanagedCallersOnly]
    static Verdict Check(nint handle, nint path, int entryPoint)
    {
        try
        {
            Satellite? satellite = Satellite.FindLoaded(handle);
            if (satellite is null)
            {
                HybManifest* manifest = NativeRuntime.hyb_satellite_manifest(handle);
                // A caller that has only the satellite has no C# for it to differ from.
                if (RunningAssemblies.FindLoaded(manifest->Assemblies->Name.ToString()) is null)
                    return Verdict.CurrentForGood;
                satellite = Satellite.Adopt(handle, Marshal.PtrToStringUTF8(path)!, manifest->Flavor.ToString());
            }
            satellite.RequireCurrent(entryPoint);
            return HotReload.IsPossible ? Verdict.CurrentForNow : Verdict.CurrentForGood;
        }
        catch (Exception error)
        {
            Console.Error.WriteLine($"hybridizer: {error.Message}");
            return Verdict.Stale;
        }
    }
}
