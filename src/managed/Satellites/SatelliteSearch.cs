using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A file that may be a satellite, and the assembly in whose context its names would be read.</summary>
internal sealed record Candidate(string Path, string Flavor, Assembly Home);

/// <summary>Finds the satellite file for a runner or a kernel.</summary>
internal static class SatelliteSearch
{
    /// <summary>Null if there is no such file.</summary>
    /// <param name="wanted">The flavor.</param>
    /// <param name="name">The file, if the program names one.</param>
    /// <param name="user">The assembly that asks for a runner.</param>
    /// <param name="missing">What to throw then.</param>
    internal static Satellite? Load(string wanted, string? name, Assembly user, out ApplicationException? missing)
    {
        var search = new FlavorSearch(wanted);
        name ??= DefaultName(LoadContexts.ProgramOf(user)) ?? DefaultName(user);
        var tried = new List<string>();
        missing = null;
        var candidates = name is null ? ByAssembly(user, search.Flavors) : ByName(name, user, wanted, search.Flavors);
        foreach (Satellite satellite in LoadEach(candidates, search, tried)) return satellite;
        missing = search.Fail(tried);
        return null;
    }

    /// <summary>Those that may have a kernel of this assembly which a runner's own satellite lacks.</summary>
    internal static IEnumerable<Satellite> LoadFor(Assembly assembly, List<string> flavors, FlavorSearch? search) =>
        LoadEach(OwnersOfKernels(assembly).SelectMany(owner => Beside(owner, NameOf(owner), flavors)), search, []);

    /// <summary>Not every satellite in the folder: several programs may share it.</summary>
    internal static IEnumerable<Candidate> ByAssembly(Assembly user, List<string> flavors)
    {
        Assembly? program = LoadContexts.ProgramOf(user);
        foreach (Assembly owner in OwnersOfKernels(user))
        {
            foreach (Candidate each in Beside(owner, NameOf(owner), flavors)) yield return each;
        }
        foreach (Assembly referrer in program is null || program == user ? new[] { user } : [user, program])
        {
            foreach (AssemblyName reference in referrer.GetReferencedAssemblies())
            {
                if (LoadContexts.HasName(LoadContexts.Library, reference.Name!)) continue;
                foreach (Candidate each in Beside(referrer, reference.Name!, flavors))
                {
                    string library = Path.Join(Path.GetDirectoryName(each.Path), $"{reference.Name}.dll");
                    if (File.Exists(each.Path) || File.Exists(library)) yield return each;
                }
            }
        }
        foreach (Assembly other in LoadContexts.UsersOf(LoadContexts.Library, user))
        {
            foreach (Candidate each in Beside(other, NameOf(other), flavors)) yield return each;
        }
    }

    // The users of a library come first, since their satellites have its kernels with their own classes and lambdas.
    static IEnumerable<Assembly> OwnersOfKernels(Assembly assembly)
    {
        Assembly? program = LoadContexts.ProgramOf(assembly);
        if (program is not null) yield return program;
        if (program == assembly) yield break;
        foreach (Assembly user in LoadContexts.UsersOf(assembly, assembly)) yield return user;
        yield return assembly;
    }

    static IEnumerable<Satellite> LoadEach(IEnumerable<Candidate> candidates, FlavorSearch? search, List<string> tried)
    {
        ApplicationException? refusal = null;
        foreach (var (path, flavor, home) in candidates)
        {
            if (tried.Contains(path)) continue;
            tried.Add(path);
            if (!File.Exists(path)) continue;
            search?.Succeed();
            Satellite satellite;
            try
            {
                satellite = Satellite.Load(path, flavor, home);
            }
            // Its folder was a guess, so this may be the satellite of another version.
            catch (ApplicationException error) when (home.Location is "" && !LoadContexts.IsInDefault(home))
            {
                refusal ??= error;
                continue;
            }
            yield return satellite;
        }
        if (refusal is not null) throw refusal;
    }

    static IEnumerable<Candidate> Beside(Assembly home, string stem, List<string> flavors)
    {
        foreach (string flavor in flavors)
        {
            string file = $"{stem}_{flavor}.dll";
            foreach (string folder in Folders.Of(home, file)) yield return new(Path.Join(folder, file), flavor, home);
        }
    }

    static IEnumerable<Candidate> ByName(string name, Assembly user, string wanted, List<string> flavors)
    {
        // What would lie beside a single-file program is inside it.
        bool isBundled = SingleFile.Folder is not null && Path.IsPathRooted(name) && !File.Exists(name)
            && Path.GetFullPath(name) == Path.Join(AppContext.BaseDirectory, Path.GetFileName(name));
        if (isBundled) name = Path.GetFileName(name);
        foreach (string folder in FoldersForName(name, user))
        {
            string path = Path.GetFullPath(name, folder);
            var (stem, named) = Split(path);
            foreach (string flavor in flavors)
            {
                if (flavor == (named ?? wanted)) yield return new(path, flavor, user);
                if (stem is not null) yield return new($"{stem}_{flavor}.dll", flavor, user);
            }
        }
        // A file with a name of its own says nothing about where the other flavors are.
        if (Split(name).Stem is not null || flavors.Contains(wanted)) yield break;
        foreach (Candidate candidate in ByAssembly(user, flavors)) yield return candidate;
    }

    static IEnumerable<string> FoldersForName(string name, Assembly user)
    {
        foreach (string folder in Folders.Of(LoadContexts.ProgramOf(user) ?? user, Path.GetFileName(name)))
            yield return folder;
        yield return AppContext.BaseDirectory;
        yield return Environment.CurrentDirectory;
    }

    /// <summary>Takes <c>App_FLAVOR.dll</c> apart.</summary>
    static (string? Stem, string? Flavor) Split(string path)
    {
        string file = Path.GetFileNameWithoutExtension(path);
        int mark = file.LastIndexOf('_');
        if (mark < 0 || Array.IndexOf(Flavors.All, file[(mark + 1)..]) < 0) return (null, null);
        return (Path.Join(Path.GetDirectoryName(path), file[..mark]), file[(mark + 1)..]);
    }

    static string? DefaultName(Assembly? assembly) =>
        assembly?.GetCustomAttribute<HybRunnerDefaultSatelliteNameAttribute>()?.Name;

    static string NameOf(Assembly assembly) => assembly.GetName().Name!;
}
