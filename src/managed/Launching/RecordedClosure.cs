using System;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The captured variables of an inline kernel as they were when its launch was recorded, for a recording that keeps its
/// launches as calls.
/// </summary>
internal sealed class RecordedClosure
{
    static readonly Func<object, object> Clone = typeof(object)
        .GetMethod(nameof(MemberwiseClone), BindingFlags.Instance | BindingFlags.NonPublic)!
        .CreateDelegate<Func<object, object>>();

    readonly object? untouched;

    internal RecordedClosure(Delegate body)
    {
        Body = body = BoundKernel.Unwrap(body);
        if (!IsClosure(body.Target)) return;
        untouched = Copy(body.Target!);
        Body = Delegates.Bind(body.GetType(), Copy(untouched), body.Method)!;
    }

    /// <summary>What replays launch.</summary>
    internal Delegate Body { get; }

    /// <summary>A satellite's kernel is refused when it is recorded. In .NET only running it tells.</summary>
    internal void RequireUnchanged(string kernel)
    {
        if (untouched is not null && FindChange(untouched, Body.Target!) is { } variable)
            throw new NotSupportedException($"{kernel} cannot be recorded, since it assigns the captured variable " +
                $"'{variable}'; keep that in a resident array.");
    }

    // As C#, Visual Basic and F# name them.
    static bool IsClosure(object? value) => value?.GetType().Name is { } name && (name.Contains('@')
        || name.StartsWith("<>c__DisplayClass", StringComparison.Ordinal)
        || name.StartsWith("_Closure$__", StringComparison.Ordinal));

    // A closure's field has its own type only if it leads to an outer scope.
    static bool IsScope(FieldInfo field, object? value) => value?.GetType() == field.FieldType && IsClosure(value);

    static FieldInfo[] FieldsOf(object closure) =>
        closure.GetType().GetFields(Spelling.Declared & ~BindingFlags.Static);

    static object Copy(object closure)
    {
        object copy = Clone(closure);
        foreach (FieldInfo field in FieldsOf(closure))
        {
            if (field.GetValue(closure) is var value && IsScope(field, value)) field.SetValue(copy, Copy(value!));
        }
        return copy;
    }

    static string? FindChange(object before, object after)
    {
        foreach (FieldInfo field in FieldsOf(before))
        {
            (object? was, object? now) = (field.GetValue(before), field.GetValue(after));
            string? change = IsScope(field, was) ? FindChange(was!, now!) : Equals(was, now) ? null : field.Name;
            if (change is not null) return change;
        }
        return null;
    }
}
