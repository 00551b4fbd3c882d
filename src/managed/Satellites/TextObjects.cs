using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Cultures and regular expressions on their way to a kernel, which cannot ask ICU or run code that .NET has compiled.
/// The transcoder's side is import/text_objects.h.
/// </summary>
internal static class TextObjects
{
    const BindingFlags Instance = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    static readonly ConditionalWeakTable<object, object> Copies = [];

    /// <summary>
    /// Given the fields of a class that kernels use: what turns an object into the one whose fields they get, or null.
    /// </summary>
    internal static Func<object, object>? FindSource(FieldInfo[] used) =>
        Array.Exists(used, IsOfText) ? ChooseSource(used) : null;

    // Other classes are spared the loading of all that follows.
    static bool IsOfText(FieldInfo field) =>
        field.DeclaringType!.Namespace is "System.Globalization" or "System.Text.RegularExpressions";

    static Func<object, object>? ChooseSource(FieldInfo[] used)
    {
        if (used.Any(field => field.Name == "_isAsciiEqualityOrdinal" && field.DeclaringType == typeof(CompareInfo)))
            return value => Copies.GetValue(value, WithCollation);
        if (used.Any(field => field.DeclaringType!.FullName == "System.Text.RegularExpressions.Regex"))
            return value => Copies.GetValue(value, Interpreted);
        Action<object>[] fillers = [.. used.Where(MayBeFilledLate).Select(FillerOf).OfType<Action<object>>()];
        return fillers.Length == 0 ? null : value =>
        {
            foreach (Action<object> fill in fillers) fill(value);
            return value;
        };
    }

    // All threads share Match.Empty, and would each give it its collections.
    static bool MayBeFilledLate(FieldInfo field) => field.DeclaringType!.Namespace == "System.Globalization"
        ? !field.IsInitOnly && field.DeclaringType != typeof(NumberFormatInfo)
        : field.FieldType == typeof(GroupCollection) || field.FieldType == typeof(CaptureCollection);

    // .NET fills a field when a getter first needs it. That is mostly the one of its name.
    static Action<object>? FillerOf(FieldInfo field)
    {
        MethodInfo[] getters =
        [
            .. field.DeclaringType!.GetMethods(Instance).Where(method =>
                method.ReturnType == field.FieldType && method.GetParameters().Length == 0
                    && method.Name != "ToString"),
        ];
        string name = "get_" + field.Name.TrimStart('_');
        MethodInfo? named = field.DeclaringType.GetMethod(name, Instance | BindingFlags.IgnoreCase);
        if (field.FieldType.IsValueType) return named is null ? null : value => named.Invoke(value, null);
        if (named is not null) getters = [named, .. getters];
        return value =>
        {
            for (int i = 0; i < getters.Length && field.GetValue(value) is null; i++) getters[i].Invoke(value, null);
        };
    }

    static object WithCollation(object culture) =>
        CopyWith(culture, Field(typeof(CompareInfo), "_isAsciiEqualityOrdinal"),
            KernelCollation.HoldsFor((CompareInfo)culture));

    // A compiled expression finds what the interpreter does. A generated one is the user's own code.
    static object Interpreted(object value)
    {
        var regex = (Regex)value;
        FieldInfo field = Field(typeof(Regex), "factory");
        object? factory = field.GetValue(regex);
        if (factory?.GetType().Name == "SymbolicRegexRunnerFactory")
            throw new NotSupportedException($"A kernel cannot use RegexOptions.NonBacktracking, as '{regex}' does.");
        if (factory?.GetType().Name != "CompiledRegexRunnerFactory") return regex;
        object? culture = Field(factory.GetType(), "_culture").GetValue(factory);
        object interpreted = Activator.CreateInstance(typeof(Regex), Instance, null,
            [regex.ToString(), regex.Options & ~RegexOptions.Compiled, regex.MatchTimeout, culture], null)!;
        return CopyWith(regex, field, field.GetValue(interpreted));
    }

    static FieldInfo Field(Type owner, string name) => owner.GetField(name, Instance)
        ?? throw new NotSupportedException($"This version of .NET has no {owner}.{name}, which kernels need.");

    static object CopyWith(object original, FieldInfo field, object? value)
    {
        object copy = typeof(object).GetMethod(nameof(MemberwiseClone), Instance)!.Invoke(original, null)!;
        field.SetValue(copy, value);
        return copy;
    }
}
