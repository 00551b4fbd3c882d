using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

// What a runner does where the build made no satellite for this machine.
public sealed partial class HybRunner
{
    const string DotNetFlavor = "DOTNET";

    // Both are set only if the runner has no satellite: what it asked for, and the program's builds.
    readonly string? wanted;
    readonly List<BuildRecord> unserved = [];

    bool IsNeverBuilt(Exception failure)
    {
        if (failure is not (ApplicationException or DllNotFoundException or BadImageFormatException)) return false;
        unserved.AddRange(BuildRecord.OfProgram());
        return unserved.Count > 0 && !unserved.Exists(record => record.ServesMachine);
    }

    /// <summary>The kernel from its own assembly's satellite or, if that was never built, in .NET. Else null.</summary>
    Kernel? FindOutsideSatellite(KernelMethod method)
    {
        BuildRecord? own = BuildRecord.Of(method.Code.Module.Assembly);
        bool mayHaveSatellite = own?.ServesMachine ?? RuntimePresence.IsPresent;
        if (mayHaveSatellite)
        {
            foreach (string each in wanted is null ? [Flavor] : new FlavorSearch(wanted).Flavors)
            {
                if (Kernel.Find(SatelliteSearch.LoadBeside(method.Code.Module.Assembly, each), method) is { } kernel)
                    return kernel;
            }
        }
        // A library without a record leaves its kernels to the program's satellites.
        BuildRecord? record = own ?? unserved.FirstOrDefault() ?? BuildRecord.Of(Assembly.GetEntryAssembly());
        return record is { ServesMachine: false } && method.CanBeKernel ? DotNetKernel.Find(method, record) : null;
    }

    /// <summary>Every entry point with this C# name.</summary>
    internal List<MethodInfo> FindAll(string name)
    {
        if (Satellite is not null) return Satellite.FindAll(name);
        const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic
            | BindingFlags.Instance | BindingFlags.Static;
        string library = typeof(HybRunner).Assembly.GetName().Name!;
        return [.. AppDomain.CurrentDomain.GetAssemblies()
            .Where(each => !each.IsDynamic && each.GetReferencedAssemblies().Any(used => used.Name == library))
            .Where(each => !StubContext.Holds(each)).SelectMany(each => each.GetTypes())
            .SelectMany(type => type.GetMethods(Declared))
            .Where(method => method.Name == name && method.IsDefined(typeof(EntryPointAttribute), inherit: false))];
    }
}
