using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Holds one <see cref="Stub"/>, and gives it the very assemblies that it was written for. Their names would not do,
/// since other contexts may hold them, so the version in each reference is its index in the list.
/// </summary>
internal sealed class StubContext(List<Assembly> referenced)
    : AssemblyLoadContext(AssemblyName, isCollectible: referenced.Exists(assembly => assembly.IsCollectible))
{
    internal const string AssemblyName = "Hybridizer.Stub";

    internal static Module Load(byte[] image, List<Assembly> referenced) =>
        new StubContext(referenced).LoadFromStream(new MemoryStream(image)).ManifestModule;

    internal static bool Holds(Assembly assembly) => GetLoadContext(assembly) is StubContext;

    protected override Assembly? Load(AssemblyName name) =>
        name.Version?.Major is int index && index < referenced.Count && referenced[index].GetName().Name == name.Name
            ? referenced[index]
            : null;
}
