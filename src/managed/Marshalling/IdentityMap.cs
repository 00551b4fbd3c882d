using System;
using System.Collections.Generic;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Numbers objects by reference, whatever their Equals says. Most launches have so few that a scan beats hashing.
/// </summary>
internal sealed class IdentityMap
{
    readonly (object? Key, int Value)[] first = new (object?, int)[8];
    int firstCount;
    Dictionary<object, int>? rest;

    internal bool TryGetValue(object key, out int value)
    {
        for (int index = 0; index < firstCount; index++)
        {
            if (first[index].Key != key) continue;
            value = first[index].Value;
            return true;
        }
        value = 0;
        return rest is not null && rest.TryGetValue(key, out value);
    }

    /// <summary>The key must be new. Returns the value.</summary>
    internal int Add(object key, int value)
    {
        if (firstCount < first.Length) first[firstCount++] = (key, value);
        else (rest ??= new(ReferenceEqualityComparer.Instance)).Add(key, value);
        return value;
    }

    internal void Clear()
    {
        first.AsSpan(0, firstCount).Clear();
        firstCount = 0;
        rest?.Clear();
    }
}
