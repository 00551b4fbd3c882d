using System;
using System.Reflection;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Completes a ThreadLocal that a kernel made: see the kernel library's class of this name.</summary>
internal static class ThreadLocals
{
    const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    /// <summary>Null unless the class is a ThreadLocal.</summary>
    internal static Action<object>? AdopterFor(Type? type)
    {
        while (type is not null && !(type.IsGenericType && type.GetGenericTypeDefinition() == typeof(ThreadLocal<>)))
            type = type.BaseType;
        return type is null ? null : made => Adopt(type, made);
    }

    static void Adopt(Type type, object made)
    {
        object? Get(string field) => type.GetField(field, Private)!.GetValue(made);
        if (Get("_idComplement") is 0) return;
        type.GetMethod("Initialize", Private)!.Invoke(made, [Get("_valueFactory"), Get("_trackAllValues")]);

        // The value of the launching thread moves from the list of ended threads to this one's table.
        object head = Get("_linkedSlot")!;
        FieldInfo Link(string name) => head.GetType().GetField(name, Private)!;
        FieldInfo previous = Link("_previous"), next = Link("_next");
        if (previous.GetValue(head) is not { } own) return;
        previous.SetValue(head, null);
        next.SetValue(previous.GetValue(own), next.GetValue(own));
        if (next.GetValue(own) is { } follower) previous.SetValue(follower, previous.GetValue(own));
        type.GetProperty(nameof(ThreadLocal<int>.Value))!.SetValue(made, Link("_value").GetValue(own));
    }
}
