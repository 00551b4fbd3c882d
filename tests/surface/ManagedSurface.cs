using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

// Usage: PROGRAM LIBRARY. Prints each type that other assemblies can see, and under it the members that they can.
// What the framework contributes is left out, since it differs between versions of .NET.
static class ManagedSurface
{
    const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic |
        BindingFlags.Instance | BindingFlags.Static;

    static string Words(params string[] words) => string.Join(" ", words.Where(word => word != ""));

    static string When(bool condition, string word) => condition ? word : "";

    static string Name(Type type) => type.ToString().Replace("Hybridizer.Runtime.CUDAImports.", "").Replace("System.", "");

    static string Constraints(Type[] parameters) => Words([.. parameters.Select(parameter =>
        $"<{parameter.Name}: {string.Join(", ", parameter.GetGenericParameterConstraints().Select(Name)
            .Order(StringComparer.Ordinal).Prepend(parameter.GenericParameterAttributes.ToString()))}>")]);

    static string Describe(ParameterInfo parameter) => Words(
        When(parameter.IsIn, "in"), When(parameter.IsOut, "out"),
        When(parameter.IsDefined(typeof(ParamArrayAttribute)), "params"), Name(parameter.ParameterType), parameter.Name,
        When(parameter.HasDefaultValue, $"= {parameter.RawDefaultValue ?? "default"}"));

    static string Describe(MethodBase method) => Words(
        When(!method.IsPublic, "protected"), When(method.IsStatic, "static"), When(method.IsAbstract, "abstract"),
        When(method.IsVirtual && !method.IsFinal && !method.IsAbstract, "virtual"),
        When(method.IsDefined(typeof(System.Runtime.CompilerServices.ExtensionAttribute)), "extension"),
        method is MethodInfo { ReturnType: var result } ? Name(result) : "",
        $"{method.Name}({string.Join(", ", method.GetParameters().Select(Describe))})",
        method.IsGenericMethod ? Constraints(method.GetGenericArguments()) : "");

    static string Describe(FieldInfo field) => field.IsLiteral
        ? Words("const", When(!field.DeclaringType.IsEnum, Name(field.FieldType)), $"{field.Name} = {field.GetRawConstantValue()}")
        : Words(When(!field.IsPublic, "protected"), When(field.IsStatic, "static"), When(field.IsInitOnly, "readonly"),
            Name(field.FieldType), field.Name,
            When(field.DeclaringType.IsExplicitLayout, $"at {field.GetCustomAttribute<FieldOffsetAttribute>()?.Value}"));

    static string Kind(Type type) => type switch
    {
        { IsEnum: true } => "enum",
        { IsValueType: true } => When(type.IsByRefLike, "ref ") + "struct",
        { IsInterface: true } => "interface",
        { IsAbstract: true, IsSealed: true } => "static class",
        _ => Words(When(type.IsAbstract, "abstract"), When(type.IsSealed, "sealed"), "class"),
    };

    static string Describe(Type type)
    {
        IEnumerable<string> parents = type.GetInterfaces().Except(type.BaseType?.GetInterfaces() ?? [])
            .Select(Name).Order(StringComparer.Ordinal);
        if (type.IsClass && type.BaseType != typeof(object)) parents = parents.Prepend(Name(type.BaseType));
        AttributeUsageAttribute usage = type.GetCustomAttribute<AttributeUsageAttribute>(inherit: false);
        return Words(Kind(type), type.FullName, Constraints(type.GetGenericArguments()),
            When(parents.Any(), $": {string.Join(", ", parents)}"),
            When(usage != null, $"on {usage?.ValidOn}"), When(usage is { AllowMultiple: true }, "(repeatable)"));
    }

    // Properties and events appear as their accessors. Fields stay in order, which is a struct's layout.
    static IEnumerable<string> Members(Type type) => type.GetFields(Declared)
        .Where(field => field.IsPublic || field.IsFamily || field.IsFamilyOrAssembly)
        .OrderBy(field => field.MetadataToken).Select(Describe)
        .Concat(type.GetMembers(Declared).OfType<MethodBase>()
            .Where(method => method.IsPublic || method.IsFamily || method.IsFamilyOrAssembly)
            .Select(Describe).Order(StringComparer.Ordinal));

    static void Main(string[] arguments)
    {
        foreach (Type type in Assembly.LoadFrom(arguments[0]).GetExportedTypes().OrderBy(type => type.FullName, StringComparer.Ordinal))
        {
            Console.WriteLine(Describe(type));
            foreach (string member in Members(type)) Console.WriteLine($"  {member}");
        }
    }
}
