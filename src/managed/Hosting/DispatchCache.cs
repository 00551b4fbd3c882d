using System;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// .NET 10 caches the targets of generic virtual calls, as LINQ makes them, by the addresses of types, and keeps those
/// of a context that is unloaded. A later plug-in whose types get the same addresses then jumps to freed code.
/// </summary>
internal static class DispatchCache
{
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    /// <summary>For when a collectible assembly first comes to this library.</summary>
    internal static void Flush()
    {
        FieldInfo? field = Type.GetType("System.Runtime.CompilerServices.VirtualDispatchHelpers")
            ?.GetField("s_virtualFunctionPointerCache", Any);
        if (field is not { IsInitOnly: false }) return;
        // A new one, since its own FlushCurrentCache goes back to a table that keeps its entries.
        Type type = field.FieldType;
        object? cache = field.GetValue(null);
        if (type.GetField("_initialCacheSize", Any)?.GetValue(cache) is int least
            && type.GetField("_maxCacheSize", Any)?.GetValue(cache) is int most
            && type.GetConstructor(Any & ~BindingFlags.Static, [typeof(int), typeof(int)]) is { } constructor)
            field.SetValue(null, constructor.Invoke([least, most]));
    }
}
