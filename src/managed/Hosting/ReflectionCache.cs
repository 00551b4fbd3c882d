using System;
using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A cache that lets a plug-in unload. Its keys are assemblies, types, members or tuples that start with one. An entry
/// for a collectible one lasts as long as that does, and does not keep it alive.
/// </summary>
internal sealed class ReflectionCache<TKey, TValue> where TKey : notnull
{
    readonly ConcurrentDictionary<TKey, TValue> lasting = new();
    readonly ConditionalWeakTable<object, ConcurrentDictionary<TKey, TValue>> collectible = [];

    internal TValue this[TKey key]
    {
        set => TableFor(key)[key] = value;
    }

    internal bool TryGetValue(TKey key, [MaybeNullWhen(false)] out TValue value) =>
        lasting.TryGetValue(key, out value)
        || (collectible.TryGetValue(OwnerOf(key), out var table) && table.TryGetValue(key, out value));

    internal bool ContainsKey(TKey key) => TryGetValue(key, out _);

    internal TValue GetOrAdd(TKey key, Func<TKey, TValue> make) =>
        TryGetValue(key, out TValue? known) ? known : TableFor(key).GetOrAdd(key, make);

    ConcurrentDictionary<TKey, TValue> TableFor(TKey key) =>
        OwnerOf(key) is var owner && owner is Type { IsCollectible: true } or Assembly { IsCollectible: true }
            ? collectible.GetValue(owner, static _ => new())
            : lasting;

    // .NET may drop the object of a member and make another, but keeps those of types and assemblies.
    static object OwnerOf(object key) => key switch
    {
        Type => key,
        MethodInfo { IsGenericMethod: true } method
            when Array.Find(method.GetGenericArguments(), type => type.IsCollectible) is { } argument => argument,
        MemberInfo member => member.DeclaringType ?? (object)member.Module.Assembly,
        KernelMethod method => OwnerOf(method.Code),
        ITuple tuple => OwnerOf(tuple[0]!),
        _ => key,
    };
}
