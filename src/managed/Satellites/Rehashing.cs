using System;
using System.Collections.Generic;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Gives a table that a kernel made the host's hash codes, in place of those that kernels make up.</summary>
internal static class Rehashing
{
    /// <summary>Null unless the class is a Dictionary or a HashSet.</summary>
    internal static Action<object>? For(Type? table)
    {
        for (; table is not null; table = table.BaseType)
        {
            Type? definition = table.IsGenericType ? table.GetGenericTypeDefinition() : null;
            string? name = definition == typeof(Dictionary<,>) ? nameof(RefillDictionary)
                : definition == typeof(HashSet<>) ? nameof(RefillSet)
                : null;
            if (name is null) continue;
            return typeof(Rehashing).GetMethod(name, BindingFlags.Static | BindingFlags.NonPublic)!
                .MakeGenericMethod(table.GenericTypeArguments).CreateDelegate<Action<object>>();
        }
        return null;
    }

    static void RefillDictionary<TKey, TValue>(object made) where TKey : notnull =>
        Refill<KeyValuePair<TKey, TValue>>((Dictionary<TKey, TValue>)made);

    static void RefillSet<T>(object made) => Refill((HashSet<T>)made);

    static void Refill<T>(ICollection<T> table)
    {
        T[] entries = [.. table];
        table.Clear();
        foreach (T entry in entries) table.Add(entry);
    }
}
