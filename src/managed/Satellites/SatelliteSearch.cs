using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Finds the satellite file for a runner.</summary>
internal static class SatelliteSearch
{
    internal static Satellite Load(string wanted, string? name)
    {
        var search = new FlavorSearch(wanted);
        List<string> flavors = search.Flavors;
        name ??= Assembly.GetEntryAssembly()?.GetCustomAttribute<HybRunnerDefaultSatelliteNameAttribute>()?.Name;
        var tried = new List<string>();
        foreach (var (path, flavor) in name is null ? ByAssembly(flavors) : ByName(name, wanted, flavors))
        {
            if (File.Exists(path))
            {
                search.Succeed();
                return Satellite.Load(path, flavor);
            }
            if (!tried.Contains(path)) tried.Add(path);
        }
        throw search.Fail(tried);
    }

    /// <summary>The satellite of a library, for a kernel that the runner's own satellite does not have.</summary>
    internal static Satellite? LoadBeside(Assembly assembly, string flavor)
    {
        string path = $"{StemOf(assembly)}_{flavor}.dll";
        return File.Exists(path) ? Satellite.Load(path, flavor) : null;
    }

    static IEnumerable<(string Path, string Flavor)> ByName(string name, string wanted, List<string> flavors)
    {
        foreach (string folder in new[] { AppContext.BaseDirectory, Environment.CurrentDirectory })
        {
            string path = Path.GetFullPath(name, folder);
            var (stem, named) = Split(path);
            foreach (string flavor in flavors)
            {
                if (flavor == (named ?? wanted)) yield return (path, flavor);
                if (stem is not null) yield return ($"{stem}_{flavor}.dll", flavor);
            }
        }
        // A file with a name of its own says nothing about where the other flavors are.
        if (Split(name).Stem is not null || flavors.Contains(wanted)) yield break;
        foreach (var candidate in ByAssembly(flavors)) yield return candidate;
    }

    /// <summary>Takes <c>App_FLAVOR.dll</c> apart.</summary>
    static (string? Stem, string? Flavor) Split(string path)
    {
        string file = Path.GetFileNameWithoutExtension(path);
        int mark = file.LastIndexOf('_');
        if (mark < 0 || Array.IndexOf(Flavors.All, file[(mark + 1)..]) < 0) return (null, null);
        return (Path.Join(Path.GetDirectoryName(path), file[..mark]), file[(mark + 1)..]);
    }

    internal static IEnumerable<(string Path, string Flavor)> ByAssembly(List<string> flavors)
    {
        foreach (string stem in Stems())
        {
            foreach (string flavor in flavors) yield return ($"{stem}_{flavor}.dll", flavor);
        }
    }

    // Not every satellite in the folder: several programs may share it.
    static IEnumerable<string> Stems()
    {
        if (Assembly.GetEntryAssembly() is { } program)
        {
            yield return StemOf(program);
            foreach (AssemblyName reference in program.GetReferencedAssemblies())
            {
                string stem = Path.Join(AppContext.BaseDirectory, reference.Name);
                if (!IsThisLibrary(reference) && File.Exists($"{stem}.dll")) yield return stem;
            }
        }
        foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
        {
            if (!assembly.IsDynamic && !StubContext.Holds(assembly)
                && Array.Exists(assembly.GetReferencedAssemblies(), IsThisLibrary))
                yield return StemOf(assembly);
        }
    }

    static bool IsThisLibrary(AssemblyName name) => name.Name == typeof(Satellite).Assembly.GetName().Name;

    // An assembly inside a single-file program has no location.
    static string StemOf(Assembly assembly) =>
        Path.Join(assembly.Location is "" ? AppContext.BaseDirectory : Path.GetDirectoryName(assembly.Location),
            assembly.GetName().Name);
}
