using System;
using System.Collections.Generic;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>One way to call an entry point through <c>dynamic</c>.</summary>
/// <param name="Slot">Which entry point.</param>
/// <param name="Method">The entry point.</param>
/// <param name="Types">What the caller passes.</param>
/// <param name="Passings">How each of those reaches the kernel.</param>
internal sealed record ProxySignature(int Slot, MethodInfo Method, Type[] Types, Passing[] Passings)
{
    /// <summary>
    /// The overloads for these entry points. Of two with the same parameters, the earlier hides the later.
    /// </summary>
    internal static List<ProxySignature> For(MethodInfo[] methods)
    {
        var signatures = new List<ProxySignature>();
        var taken = new HashSet<string>();
        // As in C#, an array prefers an array parameter to a span.
        foreach (bool withSpans in new[] { false, true })
        {
            for (int slot = 0; slot < methods.Length; slot++)
            {
                MethodInfo method = methods[slot];
                if (Array.Exists(method.GetParameters(), each => Kernel.IsSpan(each.ParameterType)) != withSpans)
                    continue;
                ProxySignature[] forms = [Make(slot, method, AsDeclared), Make(slot, method, AsSequence)];
                signatures.AddRange(Array.FindAll(forms, form => taken.Add(form.Key)));
            }
        }

        // Addresses have no type, so they cannot choose between overloads that differ only in their arrays.
        var byAddress = new Dictionary<string, ProxySignature?>();
        foreach (ProxySignature visible in signatures)
        {
            ProxySignature signature = Make(visible.Slot, visible.Method, AsAddress);
            if (taken.Contains(signature.Key)) continue;
            bool clashes =
                byAddress.TryGetValue(signature.Key, out ProxySignature? earlier) && earlier?.Slot != signature.Slot;
            byAddress[signature.Key] = clashes ? null : signature;
        }
        foreach (ProxySignature? signature in byAddress.Values)
        {
            if (signature is not null) signatures.Add(signature);
        }
        return signatures;
    }

    internal static string KeyOf(MethodInfo method) =>
        KeyOf(method, Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType));

    string Key => KeyOf(Method, Types);

    static string KeyOf(MethodInfo method, Type[] types) =>
        $"{method.Name}`{method.GetGenericArguments().Length}({string.Join<Type>(", ", types)})";

    static ProxySignature Make(int slot, MethodInfo method, Func<ParameterInfo, (Type, Passing)> choose)
    {
        ParameterInfo[] parameters = method.GetParameters();
        var signature = new ProxySignature(slot, method, new Type[parameters.Length], new Passing[parameters.Length]);
        for (int index = 0; index < parameters.Length; index++)
            (signature.Types[index], signature.Passings[index]) = choose(parameters[index]);
        return signature;
    }

    // A dynamic call can pass neither a span, nor a pointer, nor an argument by `in`.
    static (Type, Passing) AsDeclared(ParameterInfo parameter) => parameter.ParameterType switch
    {
        { IsByRef: true } type when parameter.IsIn && !parameter.IsOut =>
            (type.GetElementType()!, Passing.CopyForReference),
        { IsByRef: true } type => (type, Passing.Reference),
        { IsPointer: true } => (typeof(nint), Passing.Value),
        var type when Kernel.IsSpan(type) => (type.GetGenericArguments()[0].MakeArrayType(), Passing.Sequence),
        var type => (type, Passing.Value),
    };

    // IEnumerable<T> is what an array and a resident array have in common.
    static (Type, Passing) AsSequence(ParameterInfo parameter)
    {
        var (type, passing) = AsDeclared(parameter);
        bool takesResident = passing != Passing.CopyForReference && type.IsSZArray
            && type.GetElementType() is { IsValueType: true } or { IsGenericParameter: true };
        return takesResident
            ? (typeof(IEnumerable<>).MakeGenericType(type.GetElementType()!), Passing.Sequence)
            : (type, passing);
    }

    static (Type, Passing) AsAddress(ParameterInfo parameter)
    {
        Type type = parameter.ParameterType;
        bool isObject = type is { IsValueType: false, HasElementType: false, IsGenericParameter: false }
            && type != typeof(string) && !type.IsSubclassOf(typeof(Delegate));
        return type.IsSZArray || isObject ? (typeof(nint), Passing.Address) : AsDeclared(parameter);
    }
}
