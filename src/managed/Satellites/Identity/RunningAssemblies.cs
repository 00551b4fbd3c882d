using System;
using System.IO;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>How an assembly of this process stands to the one that was translated.</summary>
internal enum Likeness
{
    Same,
    /// <summary>The same build in another file, as after a coverage tool, a weaver or bundling.</summary>
    Rewritten,
    OtherBuild,
}

/// <summary>Compares the assemblies of a manifest with those that run, each when it is first asked for.</summary>
internal sealed unsafe class RunningAssemblies(HybManifest* manifest, Assembly home)
{
    readonly Likeness?[] likenesses = new Likeness?[manifest->AssemblyCount];

    internal bool IsLibrary(int index) => manifest->Assemblies[index].IsLibrary != 0;

    internal Likeness this[int index] => likenesses[index] ??= Compare(index);

    /// <summary>Its load context gives the manifest's names their meaning.</summary>
    internal Assembly Home => home;

    internal Type FindType(string name) => Type.GetType(name, FindAssembly, null, throwOnError: true)!;

    internal Assembly FindAssembly(AssemblyName name) => LoadContexts.Resolve(name, home);

    /// <summary>Whether a type of it may have other fields than the manifest lists.</summary>
    internal bool Differs(Assembly assembly)
    {
        for (int index = 0; index < likenesses.Length; index++)
        {
            if (LoadContexts.HasName(assembly, manifest->Assemblies[index].Name.ToString()))
                return this[index] != Likeness.Same;
        }
        return true;
    }

    /// <summary>Why something of this assembly is not as it was translated, and the way out.</summary>
    internal string Explain(int index)
    {
        HybAssembly listed = manifest->Assemblies[index];
        return this[index] switch
        {
            Likeness.OtherBuild when IsLibrary(index) =>
                $"It was translated from {listed.Name} {listed.Version}, and the program runs on .NET " +
                $"{Environment.Version} with another build of that. Build again with the .NET and the packages that " +
                $"run the program. {PackageAdvice.Text}.",
            Likeness.OtherBuild =>
                $"It was translated from {listed.Name} {listed.Version}, and the program runs with another build of " +
                $"that. Build again with the one that it runs with. {PackageAdvice.Text}.",
            Likeness.Rewritten =>
                $"{listed.Name}.dll was rewritten after its kernels were translated. Have the tool leave that code " +
                $"alone, or run it before Hybridizer.{(HotReload.IsPossible ? $" {HotReload.WayOut}" : "")}",
            _ => HotReload.WayOut,
        };
    }

    Likeness Compare(int index)
    {
        HybAssembly listed = manifest->Assemblies[index];
        try
        {
            Assembly running = FindAssembly(new AssemblyName { Name = listed.Name.ToString() });
            if (running.ManifestModule.ModuleVersionId.ToString() != listed.Mvid.ToString()) return Likeness.OtherBuild;
            return IsLibrary(index) || HasChecksum(running.Location, listed.Checksum)
                ? Likeness.Same
                : Likeness.Rewritten;
        }
        catch (FileNotFoundException)
        {
            return Likeness.OtherBuild;
        }
    }

    // A file that cannot be read only means that its methods are compared one by one.
    static bool HasChecksum(string path, ulong checksum)
    {
        try
        {
            return checksum != 0 && path is not "" && Checksum.Of(File.ReadAllBytes(path)) == checksum;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return false;
        }
    }
}
