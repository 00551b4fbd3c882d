using System;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Types and members as text, as the transcoder's types/spelling.h writes and explains it.</summary>
internal static class Spelling
{
    internal const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic
        | BindingFlags.Instance | BindingFlags.Static;

    internal static string Of(Type type)
    {
        if (type.IsGenericParameter)
            return (type.IsGenericMethodParameter ? "!!" : "!") + type.GenericParameterPosition;
        if (type.IsFunctionPointer)
            return $"method {Of(type.GetFunctionPointerReturnType())}`0({Of(type.GetFunctionPointerParameterTypes())})";
        if (type.GetElementType() is { } element)
        {
            return Of(element)
                + (type.IsArray ? $"[{new string(',', type.GetArrayRank() - 1)}]" : type.IsPointer ? "*" : "&");
        }
        Type[] arguments = type.GetGenericArguments();
        return AreOwnParameters(arguments) ? NameOf(type) : $"{NameOf(type)}[{Of(arguments)}]";
    }

    /// <summary>Of the method's definition, whatever its type arguments and those of its class.</summary>
    internal static string SignatureOf(MethodBase method)
    {
        method = DefinitionOf(method);
        Type result = method is MethodInfo info ? info.ReturnType : typeof(void);
        int genericCount = method.IsGenericMethod ? method.GetGenericArguments().Length : 0;
        Type[] parameters = Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);
        return $"{(method.IsStatic ? "" : "instance ")}{Of(result)}`{genericCount}({Of(parameters)})";
    }

    internal static MethodBase DefinitionOf(MethodBase method) =>
        method.IsGenericMethod || method.DeclaringType is { IsGenericType: true }
            ? method.Module.ResolveMethod(method.MetadataToken)!
            : method;

    internal static string MemberName(MemberInfo member) => $"{NameOf(member.DeclaringType)}::{member.Name}";

    internal static string Operand(MemberInfo member)
    {
        if (member is Type type) return Of(type);
        Type? owner = member.DeclaringType;
        string name = $"{(owner is null ? NameOf(owner) : Of(owner))}::{WithoutMethodNumber(member.Name)}";
        return member switch
        {
            FieldInfo field => $"{name} {Of(field.Module.ResolveField(field.MetadataToken)!.FieldType)}",
            _ when owner is { IsArray: true } => name,
            MethodInfo { IsGenericMethod: true } generic =>
                $"{name} {SignatureOf(generic)}{Of(generic.GetGenericArguments())}",
            _ => $"{name} {SignatureOf((MethodBase)member)}",
        };
    }

    internal static string WithoutMethodNumber(string name)
    {
        int last = name.LastIndexOf('_');
        if (!name.StartsWith('<') || last < 0) return name;
        ReadOnlySpan<char> head = name.AsSpan(0, last).TrimEnd("0123456789");
        return head[^1] is '_' or '|' ? string.Concat(head, name.AsSpan(last)) : name;
    }

    static string Of(Type[] types) => string.Join(',', Array.ConvertAll(types, Of));

    // Reflection escapes the commas and brackets in a name.
    static string NameOf(Type? type) => type is null
        ? "<Module>"
        : (type.IsGenericType ? type.GetGenericTypeDefinition() : type).FullName?.Replace("\\", "") ?? "";

    static bool AreOwnParameters(Type[] arguments)
    {
        for (int index = 0; index < arguments.Length; index++)
        {
            if (!arguments[index].IsGenericTypeParameter || arguments[index].GenericParameterPosition != index)
                return false;
        }
        return true;
    }
}
