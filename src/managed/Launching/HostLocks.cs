using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A kernel works on copies, so it cannot take turns with the host's threads at a lock. Instead the launching thread
/// holds each object that the kernel may lock, from before the copies are made until the results are stored.
/// </summary>
internal sealed class HostLocks
{
    // .NET 8 does not have it.
    static readonly Type? LockClass = Type.GetType("System.Threading.Lock");

    readonly HashSet<object> held = new(ReferenceEqualityComparer.Instance);
    readonly HashSet<object> wanted = new(ReferenceEqualityComparer.Instance);

    /// <summary>Whether all that the kernel may lock in this graph was held while it was copied.</summary>
    internal bool Cover(Graph graph, KernelUses uses)
    {
        wanted.Clear();
        Dictionary<Type, bool> verdicts = [];
        void Consider(object value)
        {
            Type type = value.GetType();
            if (!verdicts.TryGetValue(type, out bool isLocked)) verdicts[type] = isLocked = IsNamed(type, uses.Locked);
            if (isLocked) wanted.Add(value);
        }

        bool locksObjects = uses.Locked.Contains(nameof(Object));
        foreach (ref readonly Run run in graph.Runs.AsSpan(0, graph.RunCount))
        {
            for (int number = run.First; number < run.End && run.From == 0; number++)
            {
                Item item = graph.Items[number];
                if (item.Kind is not (ItemKind.Static or ItemKind.View)) Consider(item.Owner);
                if (locksObjects && item.Kind is ItemKind.Object or ItemKind.Static) AddUntypedFields(item, uses);
            }
        }
        foreach (ref readonly Node node in graph.Nodes.AsSpan(0, graph.NodeCount))
            if (node.Owner is Array array) Consider(array);
        return wanted.IsSubsetOf(held);
    }

    /// <summary>Takes those of the last graph. It holds none while it waits, so their order is no matter.</summary>
    /// <returns>False if it would have to wait, and may not.</returns>
    internal bool Take(Graph graph, KernelUses uses, bool waits, CancellationToken token)
    {
        Release();
        if (uses.Locked.Contains("") && wanted.Any(IsEntered))
            throw graph.Refusal("the launching thread holds a lock, which the kernel would take to be free",
                "its locks");
        for (object? awaited = wanted.First(); awaited is not null;)
        {
            Release();
            if (waits) Enter(awaited, token);
            awaited = wanted.FirstOrDefault(other => !held.Contains(other) && !TryEnter(other, 0));
            if (!waits) return awaited is null;
        }
        return true;
    }

    internal void End()
    {
        if (held.Count > 0) Release();
        if (wanted.Count > 0) wanted.Clear();
    }

    void Release()
    {
        foreach (object each in held)
        {
            if (each.GetType() == LockClass) Call(each, "Exit");
            else Monitor.Exit(each);
        }
        held.Clear();
    }

    // What is locked as an object is a plain one, or in a field of that type.
    void AddUntypedFields(in Item item, KernelUses uses)
    {
        foreach (Step step in item.Layout.References)
        {
            if (step.Type?.Type == typeof(object) && uses.Touches(step)
                && ClrMemory.Slot(ref Unsafe.Add(ref item.Host, step.Host)) is { } value)
                wanted.Add(value);
        }
    }

    static bool IsNamed(Type type, IReadOnlySet<string> names) => names.Contains(type.Name)
        || (type.BaseType is { } parent && parent != typeof(object) && IsNamed(parent, names))
        || Array.Exists(type.GetInterfaces(), each => names.Contains(each.Name));

    void Enter(object value, CancellationToken token)
    {
        const int MillisecondsPerLook = 10;
        while (!TryEnter(value, token.CanBeCanceled ? MillisecondsPerLook : Timeout.Infinite))
            token.ThrowIfCancellationRequested();
    }

    bool TryEnter(object value, int milliseconds) => (value.GetType() == LockClass
        ? (bool)Call(value, "TryEnter", milliseconds)!
        : Monitor.TryEnter(value, milliseconds)) && held.Add(value);

    static bool IsEntered(object value) =>
        value.GetType() == LockClass ? (bool)Call(value, "get_IsHeldByCurrentThread")! : Monitor.IsEntered(value);

    static object? Call(object value, string name, params object[] arguments) =>
        LockClass!.GetMethod(name, Type.GetTypeArray(arguments))!
            .Invoke(value, BindingFlags.DoNotWrapExceptions, null, arguments, null);
}
