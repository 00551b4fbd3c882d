using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A loaded satellite that matches this program's assemblies. It lasts as long as the process.</summary>
internal sealed unsafe class Satellite
{
    static readonly Dictionary<nint, Satellite> Loaded = [];

    readonly StaleCheck staleCheck;

    Satellite(nint handle, string path, string flavor)
    {
        (Handle, Path, Flavor) = (handle, path, flavor);
        IsGpu = flavor == Flavors.Cuda;
        Manifest = hyb_satellite_manifest(handle);
        for (int index = 0; index < Manifest->AssemblyCount; index++)
        {
            HybAssembly listed = Manifest->Assemblies[index];
            if (listed.IsLibrary == 0 && listed.NeedsSameBuild != 0) CheckAssembly(listed.Name.ToString());
        }
        var assemblies = new RunningAssemblies(Manifest);
        staleCheck = new StaleCheck(Manifest, assemblies, path);
        Types = new TypeTable(Manifest, assemblies, staleCheck);
    }

    internal nint Handle { get; }

    internal string Path { get; }

    internal string Flavor { get; }

    internal bool IsGpu { get; }

    internal HybManifest* Manifest { get; }

    internal TypeTable Types { get; }

    internal HybShape DefaultShape
    {
        get
        {
            HybShape shape;
            Check(hyb_default_shape(Handle, &shape));
            return shape;
        }
    }

    internal static Satellite Load(string path, string flavor)
    {
        nint handle;
        Check(hyb_satellite_load(path, flavor, &handle));
        Satellite? satellite;
        lock (Loaded)
        {
            if (!Loaded.TryGetValue(handle, out satellite)) Loaded[handle] = satellite = new(handle, path, flavor);
        }
        Check(hyb_satellite_prepare(handle));
        return satellite;
    }

    /// <summary>Throws if code that the kernel was translated from is not the code of this process.</summary>
    internal void RequireCurrent(int entryPoint, bool hasKeptData = false) =>
        staleCheck.RequireKernel(entryPoint, hasKeptData);

    internal static Satellite FromHandle(nint handle)
    {
        lock (Loaded)
        {
            if (Loaded.TryGetValue(handle, out Satellite? known)) return known;
        }
        // A C host in this process has loaded it.
        HybManifest* manifest = hyb_satellite_manifest(handle);
        string flavor = manifest->Flavor.ToString();
        return new Satellite(handle, $"{manifest->Assemblies->Name}_{flavor}.dll", flavor);
    }

    void CheckAssembly(string name)
    {
        Assembly assembly;
        try
        {
            assembly = RunningAssemblies.FindAssembly(new AssemblyName { Name = name });
        }
        catch (FileNotFoundException)
        {
            throw new ApplicationException(
                $"{Path} is stale or belongs to another program: it was built from {name}.dll, " +
                $"which is not in {AppContext.BaseDirectory}. Build again.");
        }
        string file = assembly.Location is "" ? $"{name}.dll" : assembly.Location;
        Check(hyb_satellite_check_assembly(Handle, name, assembly.ManifestModule.ModuleVersionId.ToString(), file));
    }

    /// <summary>Every entry point with this C# name; a generic method once, as its definition.</summary>
    internal List<MethodInfo> FindAll(string name)
    {
        var found = new List<MethodInfo>();
        for (int index = 0; index < Manifest->EntryPointCount; index++)
        {
            if (Manifest->EntryPoints[index].IsInline != 0) continue;
            if (Manifest->EntryPoints[index].Method.Name.ToString() != name) continue;
            MethodInfo method = Types.FindDefinition(Manifest->EntryPoints[index].Method);
            if (!found.Contains(method)) found.Add(method);
        }
        return found;
    }
}
