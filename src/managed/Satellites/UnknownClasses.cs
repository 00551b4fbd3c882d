using System;
using System.Collections;
using System.Linq;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The message for a kernel that needs the class of an object which the build did not see.</summary>
internal static class UnknownClasses
{
    internal static string Explain(Type type)
    {
        string problem = $"The kernel needs the class of an object, but the build did not see that class, {type}.";
        if (type.Assembly.IsDynamic) return $"{problem} It was made at run time, so pass an object of another class.";
        string advice = $"Add [HybridRegisterTemplate(\"{QualifiedName(type)}\")] to the kernel's class";
        return type.Namespace == typeof(Enumerable).Namespace && type.IsAssignableTo(typeof(IEnumerable))
            ? $"{problem} It is a LINQ query. {advice}, or pass its ToArray()."
            : $"{problem} {advice}. {PackageAdvice.Text}.";
    }

    // Without versions, so that the attribute outlasts an update.
    static string QualifiedName(Type type) => $"{Name(type)}, {type.Assembly.GetName().Name}";

    static string Name(Type type) =>
        type.IsArray ? $"{Name(type.GetElementType()!)}[{new string(',', type.GetArrayRank() - 1)}]"
        : type.IsConstructedGenericType
            ? $"{Name(type.GetGenericTypeDefinition())}[{string.Join(',', type.GenericTypeArguments.Select(Argument))}]"
        : type.FullName!.Replace("\\", "\\\\");

    static string Argument(Type type) => $"[{QualifiedName(type)}]";
}
