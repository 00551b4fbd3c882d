using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Finds the host's own delegate for one that a kernel moved, and makes one for each new one.</summary>
internal sealed class SentDelegates
{
    readonly Dictionary<(MethodInfo Method, int TargetHash), List<Delegate>> known = [];

    internal SentDelegates(IEnumerable<Delegate> sent)
    {
        foreach (Delegate value in sent.Where(each => each.GetInvocationList().Length == 1)) Add(value, value.Method);
    }

    /// <summary>Null if they do not fit.</summary>
    internal Delegate? FindOrBind(Type type, object? target, MethodInfo method, bool choosesOverride)
    {
        Delegate? chosen =
            choosesOverride ? Delegate.CreateDelegate(type, target, method, throwOnBindFailure: false) : null;
        if (choosesOverride && chosen is null) return null;
        if (Find(type, target, chosen?.Method ?? method) is { } found) return found;
        Delegate? bound = chosen ?? Delegates.Bind(type, target, method);
        if (bound is not null) Add(bound, chosen?.Method ?? method);
        return bound;
    }

    Delegate? Find(Type type, object? target, MethodInfo method) =>
        known.GetValueOrDefault((method, RuntimeHelpers.GetHashCode(target)))
            ?.Find(sent => sent.GetType() == type && Delegates.TargetInKernels(sent) == target);

    void Add(Delegate value, MethodInfo method)
    {
        var key = (method, RuntimeHelpers.GetHashCode(Delegates.TargetInKernels(value)));
        if (!known.TryGetValue(key, out List<Delegate>? alike)) known[key] = alike = [];
        if (!alike.Contains(value)) alike.Add(value);
    }
}
