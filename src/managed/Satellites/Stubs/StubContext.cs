using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Loader;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Holds one <see cref="Stub"/>, and gives it the very assemblies that it was written for. Their names would not do,
/// since other contexts may hold them, so the version in each reference counts the earlier ones of its name.
/// </summary>
internal sealed class StubContext(List<Assembly> assemblies)
    : AssemblyLoadContext(Prefix, isCollectible: assemblies.Exists(assembly => assembly.IsCollectible))
{
    const string Prefix = "Hybridizer.Stub";

    static int count;

    // .NET holds a context until its assembly is collected, and a plug-in may hold the stub.
    readonly List<WeakReference> referenced = assemblies.ConvertAll(assembly => new WeakReference(assembly, true));

    internal static string NewName() => $"{Prefix}{Interlocked.Increment(ref count)}";

    internal static Module Load(byte[] image, List<Assembly> referenced) =>
        ((Lifetime.IsCollectible ? LoadBesideLibrary(image, referenced) : null)
            ?? new StubContext(referenced).LoadFromStream(new MemoryStream(image))).ManifestModule;

    internal static bool Holds(Assembly assembly) => assembly.FullName!.StartsWith(Prefix, StringComparison.Ordinal);

    protected override Assembly? Load(AssemblyName name)
    {
        int skipped = 0;
        foreach (WeakReference each in referenced)
        {
            if (each.Target is Assembly found && found.GetName().Name == name.Name && skipped++ == name.Version?.Major)
                return found;
        }
        return null;
    }

    // In a plug-in's own copy of this library, an object of this very class would keep the plug-in loaded.
    static Assembly? LoadBesideLibrary(byte[] image, List<Assembly> referenced)
    {
        try
        {
            return referenced.All(each => LoadContexts.Resolve(each.GetName(), LoadContexts.Library) == each)
                ? LoadContexts.Of(LoadContexts.Library).LoadFromStream(new MemoryStream(image))
                : null;
        }
        // It does not see one of them, or has begun to unload.
        catch (Exception error) when (error is IOException or InvalidOperationException)
        {
            return null;
        }
    }
}
