using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Where the native files of an assembly may lie.</summary>
internal static class Folders
{
    const string Setting = "Hybridizer.SatelliteFolders";

    /// <summary>This machine's portable runtime identifier. .NET's own may name a distribution.</summary>
    internal static string Platform
    {
        get
        {
            string own = RuntimeInformation.RuntimeIdentifier;
            bool isMusl = own.Contains("musl", StringComparison.Ordinal)
                || own.Contains("alpine", StringComparison.Ordinal);
            if (!OperatingSystem.IsLinux()) return own;
            string processor = RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant();
            return isMusl ? $"linux-musl-{processor}" : $"linux-{processor}";
        }
    }

    /// <summary>The likeliest first. They may repeat.</summary>
    /// <param name="assembly">The one whose files are sought.</param>
    /// <param name="file">One of those files.</param>
    /// <param name="isRuntime">Whether that is the native runtime, which packages keep apart from satellites.</param>
    internal static IEnumerable<string> Of(Assembly assembly, string file, bool isRuntime = false)
    {
        foreach (string folder in assembly.Location is "" ? Guess(assembly, file) : [FolderOf(assembly.Location)])
        {
            yield return folder;
            string assets = Path.Join("runtimes", Platform, isRuntime ? "native" : "nativeassets");
            if (Path.Join(folder, assets) is var published && Directory.Exists(published))
            {
                foreach (string each in isRuntime ? [published] : Directory.GetDirectories(published))
                    yield return each;
            }
            // In NuGet's cache, the folder is lib/FRAMEWORK.
            string cached = Path.Join(folder, "..", "..", assets, isRuntime ? "" : Path.GetFileName(folder));
            if (Directory.Exists(cached)) yield return Path.GetFullPath(cached);
        }
    }

    static string FolderOf(string path) => Path.GetDirectoryName(path)!;

    // It was loaded from bytes, or lies inside a single-file program. A satellite of another build is passed over.
    static IEnumerable<string> Guess(Assembly assembly, string file)
    {
        if (LoadContexts.IsInDefault(assembly) && SingleFile.Folder is { } unpacked) yield return unpacked;
        string given = AppContext.GetData(Setting) as string ?? "";
        foreach (string folder in given.Split(Path.PathSeparator, StringSplitOptions.RemoveEmptyEntries))
            yield return Path.GetFullPath(folder, AppContext.BaseDirectory);
        AssemblyLoadContext context = LoadContexts.Of(assembly);
        if (ResolverOf(context)?.ResolveAssemblyToPath(assembly.GetName()) is { } resolved)
            yield return FolderOf(resolved);
        yield return Path.TrimEndingDirectorySeparator(AppContext.BaseDirectory);
        if (context == AssemblyLoadContext.Default) yield break;
        if (LoadContexts.Library.Location is not "" and var library) yield return FolderOf(library);
        var nearby = new EnumerationOptions { RecurseSubdirectories = true, MaxRecursionDepth = 4 };
        foreach (string found in Directory.EnumerateFiles(AppContext.BaseDirectory, file, nearby))
            yield return FolderOf(found);
    }

    // The usual context of a plug-in has one, but no way to ask for a file without loading it.
    static AssemblyDependencyResolver? ResolverOf(AssemblyLoadContext context) => Array.Find(
        context.GetType().GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic),
        field => field.FieldType == typeof(AssemblyDependencyResolver))
        ?.GetValue(context) as AssemblyDependencyResolver;
}
