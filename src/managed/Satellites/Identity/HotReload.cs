using System;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Threading;
using Hybridizer.Runtime.CUDAImports;

[assembly: MetadataUpdateHandler(typeof(HotReload))]

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Learns of the edits that <c>dotnet watch</c> or an editor applies to the running program.</summary>
internal static class HotReload
{
    internal const string WayOut = "Hot Reload cannot update a kernel, so build and start the program again " +
        "(Ctrl+R in dotnet watch, or use dotnet watch --no-hot-reload).";

    static int generation;

    /// <summary>Rises with each edit. It stays 0 for those that came before this library was loaded.</summary>
    internal static int Generation => Volatile.Read(ref generation);

    /// <summary>Whether this process was started so that it can be edited.</summary>
    internal static bool IsPossible => MetadataUpdater.IsSupported;

    // .NET calls these two by name. Another handler may launch between them, or before reflection's caches are cleared.
    internal static void ClearCache(Type[]? _) => Interlocked.Increment(ref generation);

    internal static void UpdateApplication(Type[]? _) => Interlocked.Increment(ref generation);

    internal static bool HasAdded(MemberInfo member) => IsPossible && IsPastLoadedRows(member);

    internal static void RefuseIfAdded(MethodInfo method)
    {
        if (HasAdded(method)) throw Lacks($"{method.DeclaringType}.{method.Name}");
    }

    /// <summary>For a launch that needs something which an edit has added.</summary>
    internal static ApplicationException Lacks(string added) =>
        new($"The satellite is stale: {added} was added after it was built. {WayOut}");

    // An edit appends rows to the tables that the assembly was loaded with.
    static unsafe bool IsPastLoadedRows(MemberInfo member)
    {
        if (!member.Module.Assembly.TryGetRawMetadata(out byte* loaded, out int size)) return false;
        TableIndex table = member is Type ? TableIndex.TypeDef : TableIndex.MethodDef;
        int row = MetadataTokens.GetRowNumber(MetadataTokens.EntityHandle(member.MetadataToken));
        return row > new MetadataReader(loaded, size).GetTableRowCount(table);
    }
}
