using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Finds the host's own delegate for one that a kernel moved. A new one would have the type of its place, and by
/// variance that need not be the original's.
/// </summary>
internal sealed class SentDelegates
{
    readonly Dictionary<(MethodInfo Method, int TargetHash), List<Delegate>> known = [];

    internal SentDelegates(Graph graph)
    {
        foreach (KeptGraph kept in graph.Kept) kept.Graph.SentDelegates.ForEach(Add);
        graph.SentDelegates.ForEach(Add);
    }

    /// <summary>Prefers one of exactly this type.</summary>
    internal Delegate? Find(Type type, object? target, MethodInfo method)
    {
        Delegate? found = null;
        foreach (Delegate sent in known.GetValueOrDefault((method, RuntimeHelpers.GetHashCode(target))) ?? [])
        {
            if (Delegates.TargetInKernels(sent) != target || !type.IsInstanceOfType(sent)) continue;
            if (sent.GetType() == type) return sent;
            found ??= sent;
        }
        return found;
    }

    void Add(Delegate value)
    {
        var key = (value.Method, RuntimeHelpers.GetHashCode(Delegates.TargetInKernels(value)));
        if (!known.TryGetValue(key, out List<Delegate>? alike)) known[key] = alike = [];
        if (!alike.Contains(value)) alike.Add(value);
    }
}
