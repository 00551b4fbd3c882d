using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Dynamic;
using System.Linq.Expressions;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Sends a dynamic call on a runner to a proxy, if it names an entry point of the runner's satellite.
/// </summary>
internal sealed class RunnerBinding(Expression expression, HybRunner runner)
    : DynamicMetaObject(expression, BindingRestrictions.Empty, runner)
{
    static readonly ConcurrentDictionary<(object, string), ProxyType?> ProxyTypes = new();

    public override DynamicMetaObject BindInvokeMember(InvokeMemberBinder binder, DynamicMetaObject[] arguments)
    {
        // An entry point named Dispose comes first, unless it cannot take the call.
        bool isOwn = binder.Name == nameof(runner.Dispose)
            ? arguments.Length == 0 && !runner.FindAll(binder.Name).Exists(NeedsNoArgument)
            : typeof(HybRunner).GetMember(binder.Name).Length > 0;
        if (isOwn || FindProxy(runner, binder.Name) is not { } proxy)
            return base.BindInvokeMember(binder, arguments);

        // The binder restricts the call to this proxy's type, so another satellite's runner is bound afresh.
        Expression lookup = Expression.Call(typeof(RunnerBinding), nameof(FindProxy), null,
            Expression.Convert(Expression, typeof(object)), Expression.Constant(binder.Name));
        return new ProxyBinding(lookup, proxy).BindInvokeMember(binder, arguments);
    }

    static bool NeedsNoArgument(MethodInfo method) => Array.TrueForAll(method.GetParameters(),
        parameter => parameter.IsOptional || parameter.IsDefined(typeof(ParamArrayAttribute)));

    static object? FindProxy(object? receiver, string name)
    {
        if (receiver is not HybRunner runner) return null;
        if (runner.Proxies.TryGetValue(name, out KernelProxy? known)) return known;
        object source = runner.Satellite ?? (object)runner.User;
        return runner.Proxies[name] =
            ProxyTypes.GetOrAdd((source, name), _ => MakeProxyType(runner, name))?.Create(runner, null);
    }

    static ProxyType? MakeProxyType(HybRunner runner, string name)
    {
        List<MethodInfo> methods = runner.FindAll(name);
        var seen = new Dictionary<string, MethodInfo>();
        foreach (MethodInfo method in methods)
        {
            string signature = ProxySignature.KeyOf(method);
            if (seen.TryAdd(signature, method)) continue;
            throw new AmbiguousMatchException(
                $"Both {seen[signature].DeclaringType} and {method.DeclaringType} have the entry point {name}; " +
                "choose one with Wrap or Bind.");
        }
        return methods.Count == 0 ? null : new ProxyType("Kernels", [.. methods]);
    }
}
