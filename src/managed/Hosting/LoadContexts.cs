using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Loader;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What an assembly sees of the process, which may hold other versions of anything in other contexts.</summary>
internal static class LoadContexts
{
    internal static Assembly Library => typeof(LoadContexts).Assembly;

    internal static AssemblyLoadContext Of(Assembly assembly) =>
        AssemblyLoadContext.GetLoadContext(assembly) ?? AssemblyLoadContext.Default;

    internal static bool IsInDefault(Assembly assembly) => Of(assembly) == AssemblyLoadContext.Default;

    /// <summary>Whose kernels a runner is for. A call through reflection or a script does not tell.</summary>
    internal static Assembly UserFor(Assembly caller) =>
        !caller.IsDynamic && caller != typeof(object).Assembly ? caller
        : IsInDefault(Library) ? Assembly.GetEntryAssembly() ?? Library
        : Library;

    /// <summary>The entry assembly, unless this one came later, as a plug-in.</summary>
    internal static Assembly? ProgramOf(Assembly assembly)
    {
        Assembly? program = Assembly.GetEntryAssembly();
        if (assembly == program) return program;
        string known = AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES") as string ?? "";
        return IsInDefault(assembly) && known.Contains(assembly.Location, StringComparison.Ordinal) ? program : null;
    }

    /// <summary>Those of the assembly's context that are loaded and reference <paramref name="used"/>.</summary>
    internal static IEnumerable<Assembly> UsersOf(Assembly used, Assembly assembly) =>
        Of(assembly).Assemblies.Where(each => References(each, used));

    /// <summary>The users of this library that are on the stack, the nearest first. It is slow.</summary>
    internal static IEnumerable<Assembly> Callers() => new StackTrace().GetFrames()
        .Select(frame => frame.GetMethod()?.Module.Assembly).OfType<Assembly>().Distinct()
        .Where(each => References(each, Library));

    static bool References(Assembly user, Assembly used) => !user.IsDynamic && !StubContext.Holds(user)
        && Array.Exists(user.GetReferencedAssemblies(), reference => HasName(used, reference.Name!));

    internal static bool HasName(Assembly assembly, string name) =>
        assembly.FullName!.StartsWith(name + ",", StringComparison.Ordinal);

    /// <summary>The assembly that the code of <paramref name="home"/> means by a name.</summary>
    /// <exception cref="FileNotFoundException">There is none.</exception>
    internal static Assembly Resolve(AssemblyName name, Assembly home)
    {
        if (HasName(Library, name.Name!)) return Library;
        if (HasName(typeof(object).Assembly, name.Name!)) return typeof(object).Assembly;
        AssemblyLoadContext context = Of(home);
        foreach (Assembly loaded in context.Assemblies)
        {
            if (HasName(loaded, name.Name!)) return loaded;
        }
        try
        {
            return context.LoadFromAssemblyName(name);
        }
        // A context that is unloading takes no more assemblies.
        catch (Exception error) when (error is FileNotFoundException or { InnerException: InvalidOperationException })
        {
            // Assembly.LoadFrom serves only its assemblies' own requests, and each load from bytes has a context.
            string beside = Path.Join(Path.GetDirectoryName(home.Location), $"{name.Name}.dll");
            if (IsInDefault(home) && home.Location is not "" && File.Exists(beside)) return Assembly.LoadFrom(beside);
            return Array.Find(AppDomain.CurrentDomain.GetAssemblies(),
                each => !each.IsCollectible && HasName(each, name.Name!))
                ?? throw new FileNotFoundException(error.Message, error);
        }
    }
}
