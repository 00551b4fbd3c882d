using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Threading;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A loaded satellite that matches the assemblies of one load context. It lasts as long as that context does.
/// </summary>
internal sealed unsafe class Satellite
{
    static readonly ReflectionCache<Assembly, Dictionary<string, Satellite>> Loaded = new();
    static readonly ConditionalWeakTable<Satellite, object?> All = [];
    static long count;

    readonly RunningAssemblies assemblies;
    readonly StaleCheck staleCheck;
    Copy? copy;

    // It is finalised after the graphs and recordings that are collected with it.
    sealed class Copy(nint handle) : CriticalFinalizerObject
    {
        ~Copy() => NativeHosting.hyb_satellite_close(handle);
    }

    Satellite(nint handle, string path, string flavor, Assembly home)
    {
        (Handle, Path, Flavor) = (handle, path, flavor);
        IsGpu = flavor == Flavors.Cuda;
        Manifest = hyb_satellite_manifest(handle);
        assemblies = new RunningAssemblies(Manifest, home);
        for (int index = 0; index < Manifest->AssemblyCount; index++)
        {
            HybAssembly listed = Manifest->Assemblies[index];
            if (listed.IsLibrary == 0 && listed.NeedsSameBuild != 0) CheckAssembly(listed.Name.ToString());
        }
        staleCheck = new StaleCheck(Manifest, assemblies, path);
        Types = new TypeTable(Manifest, assemblies, staleCheck);
    }

    /// <summary>Stands for it in what may outlive it.</summary>
    internal long Number { get; } = Interlocked.Increment(ref count);

    internal Assembly Home => assemblies.Home;

    /// <summary>Null for a method that it lacks.</summary>
    internal ReflectionCache<KernelMethod, Kernel?> Kernels { get; } = new();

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

    internal static Satellite Load(string path, string flavor, Assembly home)
    {
        var loaded = Loaded.GetOrAdd(LoadContexts.IsInDefault(home) ? typeof(object).Assembly : home, _ => []);
        Satellite? satellite;
        lock (loaded)
        {
            string key = $"{flavor} {path}";
            if (!loaded.TryGetValue(key, out satellite))
                All.Add(loaded[key] = satellite = Open(path, flavor, home), null);
        }
        Check(hyb_satellite_prepare(satellite.Handle));
        return satellite;
    }

    // A plug-in may be built again to the same path, while it is loaded or after.
    static Satellite Open(string path, string flavor, Assembly home)
    {
        nint handle;
        if (LoadContexts.IsInDefault(home))
        {
            Check(hyb_satellite_load(path, flavor, &handle));
            return new(handle, path, flavor, home);
        }
        Check(NativeHosting.hyb_satellite_open(path, flavor, &handle));
        var copy = new Copy(handle);
        if (LoadContexts.UnloadsAlone(home))
        {
            LoadContexts.Of(home).Unloading += HybRunner.OnUnloading;
            DispatchCache.Flush();
        }
        return new(handle, path, flavor, home) { copy = copy };
    }

    /// <summary>Throws if code that the kernel was translated from is not the code of this process.</summary>
    internal void RequireCurrent(int entryPoint, bool hasKeptData = false) =>
        staleCheck.RequireKernel(entryPoint, hasKeptData);

    internal static Satellite FromHandle(nint handle)
    {
        foreach (var (known, _) in All)
        {
            if (known.Handle == handle) return known;
        }
        // A C host in this process has loaded it.
        HybManifest* manifest = hyb_satellite_manifest(handle);
        string flavor = manifest->Flavor.ToString();
        return new Satellite(handle, $"{manifest->Assemblies->Name}_{flavor}.dll", flavor, LoadContexts.Library);
    }

    void CheckAssembly(string name)
    {
        Assembly assembly;
        try
        {
            assembly = assemblies.FindAssembly(new AssemblyName { Name = name });
        }
        catch (FileNotFoundException)
        {
            throw new ApplicationException(
                $"{Path} is stale or belongs to another program: it was built from {name}.dll, " +
                $"which is not in {System.IO.Path.GetDirectoryName(Path)}. Build again.");
        }
        string file = assembly.Location is "" ? $"{name}.dll" : assembly.Location;
        string mvid = assembly.ManifestModule.ModuleVersionId.ToString();
        if (hyb_satellite_check_assembly(Handle, name, mvid, file) == HybStatus.Ok) return;
        bool isOwn = name == Manifest->Assemblies->Name.ToString();
        throw new ApplicationException(isOwn ? LastMessage : $"{LastMessage}. {PackageAdvice.Text}.");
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
