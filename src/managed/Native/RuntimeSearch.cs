using System;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Finds the native runtime, also where the host's own search does not lead. The copies of one build of this library
/// share one runtime, and so one set of workers and one pool of device memory.
/// </summary>
internal static class RuntimeSearch
{
    static string FileName => NativeRuntime.Library + (OperatingSystem.IsWindows() ? ".dll" : ".so");

    internal static void Install() => NativeLibrary.SetDllImportResolver(LoadContexts.Library, Resolve);

    // With 0, .NET goes on to its own search, and throws if that fails.
    static nint Resolve(string name, Assembly library, DllImportSearchPath? _)
    {
        if (name != NativeRuntime.Library) return 0;
        string key = string.Intern($"Hybridizer.Runtime.{library.ManifestModule.ModuleVersionId}");
        lock (key)
        {
            if (AppContext.GetData(key) is nint known) return known;
            nint found = Find(library);
            if (found != 0) AppContext.SetData(key, found);
            return found;
        }
    }

    static nint Find(Assembly library)
    {
        bool isPlugIn = !LoadContexts.IsInDefault(library);
        if (!isPlugIn && NativeLibrary.TryLoad(NativeRuntime.Library, library, null, out nint found)) return found;
        foreach (string folder in Folders.Of(library, FileName, isRuntime: true))
        {
            string path = Path.Join(folder, FileName);
            if (!File.Exists(path)) continue;
            if ((isPlugIn && TryLoadCopy(path, out found)) || NativeLibrary.TryLoad(path, out found)) return found;
        }
        return isPlugIn && NativeLibrary.TryLoad(NativeRuntime.Library, library, null, out found) ? found : 0;
    }

    // The runtime stays until the process ends, and the plug-in's own file must be free to be replaced.
    static bool TryLoadCopy(string path, out nint runtime)
    {
        runtime = 0;
        try
        {
            // Windows cannot delete a loaded file. A later process clears this away: see system_unpack_library.
            DirectoryInfo folder = OperatingSystem.IsWindows()
                ? Directory.CreateDirectory(
                    Path.Join(Path.GetTempPath(), "hybridizer-libraries", $"{Environment.ProcessId}-{Guid.NewGuid()}"))
                : Directory.CreateTempSubdirectory("hybridizer-");
            string copy = Path.Join(folder.FullName, FileName);
            File.Copy(path, copy);
            NativeLibrary.TryLoad(copy, out runtime);
            if (!OperatingSystem.IsWindows()) folder.Delete(recursive: true);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // A container may have no folder to write to.
        }
        return runtime != 0;
    }
}
