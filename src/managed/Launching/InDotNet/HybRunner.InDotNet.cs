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
            // One that its record does not list may be for another platform.
            kernel = FindAround(method, OwnersOf(method.Code), isGuess: needsNone);
            if (kernel is null && !method.CanBeKernel) return null;
            if (kernel is null) return needsNone ? DotNetKernel.Find(method, record!) : Borrow(method);
            FoundOutside[key] = kernel;
        }
        if (flavorOfPlugIns is not null) flavorOfPlugIns = kernel.Satellite.Flavor;
        return kernel;
    }

    // An instance of a library's generic kernel is in the satellite of whoever has its type arguments.
    static IEnumerable<Assembly> OwnersOf(MethodInfo method) =>
        method.GetGenericArguments().Concat(method.DeclaringType!.GenericTypeArguments).Select(type => type.Assembly)
            .Where(assembly => assembly != typeof(object).Assembly).Prepend(method.Module.Assembly);

    // A plug-in may call a library's kernel on the host's runner. After a tail call it is not on the stack, but any
    // satellite that has a primitive will do.
    Kernel? Borrow(KernelMethod method)
    {
        bool isPrimitive = method.Code.Module.Assembly == LoadContexts.Library;
        Kernel? kernel = FindAround(method, LoadContexts.Callers(), isGuess: false)
            ?? (isPrimitive ? FindAround(method, LoadContexts.AllUsers(), isGuess: true) : null);
        BorrowsKernels |= kernel is not null;
        return kernel;
    }

    Kernel? FindAround(KernelMethod method, IEnumerable<Assembly> assemblies, bool isGuess)
    {
        if (!RuntimePresence.IsPresent) return null;
        foreach (Assembly assembly in assemblies.Distinct())
        {
            try
            {
                var search = new FlavorSearch(wanted);
                List<string> flavors = [.. search.Flavors.OrderBy(each => each != Satellite?.Flavor)];
                foreach (Satellite satellite in SatelliteSearch.LoadFor(assembly, flavors, search))
                {
                    if (Kernel.Find(satellite, method) is { } kernel) return kernel;
                }
            }
            catch (ApplicationException) when (isGuess)
            {
                // Nothing said that this satellite could serve.
            }
        }
        return null;
    }

    /// <summary>Every entry point with this C# name in its satellite or, failing that, in another package's.</summary>
    internal List<MethodInfo> FindAll(string name) => Satellite?.FindAll(name) is { Count: > 0 } own
        ? own
        : [.. EntryPointsInSight().Where(method => method.Name == name)];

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
