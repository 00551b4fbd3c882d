using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

// What a runner does for a kernel that its own satellite lacks, as where the build made none for this machine.
public sealed partial class HybRunner
{
    static readonly ReflectionCache<(KernelMethod, string Wanted, string? Own), Kernel> FoundOutside = new();

    readonly string wanted;

    // The program's builds, if the runner has no satellite.
    readonly List<BuildRecord> unserved = [];

    // In a host that has no kernels: that of the last one found.
    string? flavorOfPlugIns;

    /// <summary>Whether the kernel that it finds for a method may depend on who calls.</summary>
    internal bool BorrowsKernels { get; private set; }

    bool IsNeverBuilt(Exception failure)
    {
        if (failure is not (ApplicationException or DllNotFoundException or BadImageFormatException)) return false;
        unserved.AddRange(BuildRecord.OfProgram(User));
        return unserved.Count > 0 && !unserved.Exists(record => record.ServesMachine);
    }

    bool HasNoKernels() => BuildRecord.OfProgram(User).Count == 0 && !EntryPointsInSight().Any();

    /// <summary>The kernel from its own assembly's satellite or, if that was never built, in .NET. Else null.</summary>
    Kernel? FindOutsideSatellite(KernelMethod method)
    {
        if (method.Code.IsCollectible) ServingPlugIns.TryAdd(this, null);
        var key = (method, wanted, Satellite?.Flavor);
        if (!FoundOutside.TryGetValue(key, out Kernel? kernel))
        {
            // A library without a record leaves its kernels to the program's satellites.
            BuildRecord? record = BuildRecord.Of(method.Code.Module.Assembly) ?? unserved.FirstOrDefault()
                ?? BuildRecord.Of(LoadContexts.ProgramOf(User) ?? User);
            bool needsNone = record is { ServesMachine: false };
            try
            {
                kernel = RuntimePresence.IsPresent ? FindAround(method, OwnersOf(method.Code)) : null;
                // A plug-in may call a primitive on the host's runner. The next to do so may be another.
                if (kernel is null && !needsNone && RuntimePresence.IsPresent)
                {
                    BorrowsKernels = true;
                    return FindAround(method, LoadContexts.Callers());
                }
            }
            catch (ApplicationException) when (needsNone)
            {
                // It is for another platform.
            }
            if (kernel is null) return needsNone && method.CanBeKernel ? DotNetKernel.Find(method, record!) : null;
            FoundOutside[key] = kernel;
        }
        if (flavorOfPlugIns is not null) flavorOfPlugIns = kernel.Satellite.Flavor;
        return kernel;
    }

    // An instance of a library's generic kernel is in the satellite of whoever has its type arguments.
    static IEnumerable<Assembly> OwnersOf(MethodInfo method) =>
        method.GetGenericArguments().Concat(method.DeclaringType!.GenericTypeArguments).Select(type => type.Assembly)
            .Where(assembly => assembly != typeof(object).Assembly).Prepend(method.Module.Assembly);

    Kernel? FindAround(KernelMethod method, IEnumerable<Assembly> assemblies)
    {
        var search = new FlavorSearch(wanted);
        List<string> flavors = [.. search.Flavors.OrderBy(each => each != Satellite?.Flavor)];
        return assemblies.Distinct().SelectMany(assembly => SatelliteSearch.LoadFor(assembly, flavors, search))
            .Select(satellite => Kernel.Find(satellite, method)).FirstOrDefault(kernel => kernel is not null);
    }

    /// <summary>Every entry point with this C# name.</summary>
    internal List<MethodInfo> FindAll(string name) =>
        Satellite?.FindAll(name) ?? [.. EntryPointsInSight().Where(method => method.Name == name)];

    IEnumerable<MethodInfo> EntryPointsInSight() => LoadContexts.UsersOf(LoadContexts.Library, User)
        .SelectMany(TypesOf).SelectMany(type => type.GetMethods(Spelling.Declared))
        .Where(method => method.IsDefined(typeof(EntryPointAttribute), inherit: false));

    static IEnumerable<Type> TypesOf(Assembly assembly)
    {
        try
        {
            return assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException error)
        {
            return error.Types.OfType<Type>();
        }
    }
}
