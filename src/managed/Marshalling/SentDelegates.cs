using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Finds the host's own delegate for one that a kernel moved.</summary>
internal sealed class SentDelegates
{
    readonly Dictionary<(MethodInfo Method, int TargetHash), List<Delegate>> known = [];

    internal SentDelegates(IEnumerable<Delegate> sent)
    {
        foreach (Delegate value in sent) Add(value);
    }

    internal Delegate? Find(Type type, object? target, MethodInfo method) =>
        known.GetValueOrDefault((method, RuntimeHelpers.GetHashCode(target)))
            ?.Find(sent => sent.GetType() == type && Delegates.TargetInKernels(sent) == target);

    void Add(Delegate value)
    {
        var key = (value.Method, RuntimeHelpers.GetHashCode(Delegates.TargetInKernels(value)));
        if (!known.TryGetValue(key, out List<Delegate>? alike)) known[key] = alike = [];
        if (!alike.Contains(value)) alike.Add(value);
    }
}
