using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>In kernels, a delegate that has several targets is bound to a list of them.</summary>
internal abstract class InvocationList
{
    /// <summary>The host's delegate that this stands for. It stays on the host.</summary>
    internal Delegate? Original;

    /// <summary>The method that a satellite lists for such a delegate.</summary>
    internal MethodInfo Method =>
        GetType().GetMethod(nameof(InvocationList<object>.InvokeAll), BindingFlags.Instance | BindingFlags.NonPublic)!;

    /// <summary>The same list each time, so that a delegate that is met twice crosses once.</summary>
    internal static InvocationList Of(Delegate value) => Sent.Lists.GetValue(value, static original =>
    {
        var list = (InvocationList)Activator.CreateInstance(
            typeof(InvocationList<>).MakeGenericType(original.GetType()))!;
        list.Original = original;
        list.Fill(original.GetInvocationList());
        return list;
    });

    internal abstract bool HasItemsOf(object? other);

    protected abstract void Fill(Delegate[] items);

    /// <summary>Kernels compare these without looking for lists, which would make the comparison recursive.</summary>
    protected static bool AreEqualSingles<T>(T first, T second) => Equals(first, second);

    static class Sent
    {
        internal static readonly ConditionalWeakTable<Delegate, InvocationList> Lists = [];
    }
}

internal sealed class InvocationList<T> : InvocationList
{
    internal T[] Items = null!;

    internal static bool AreEqual(ReadOnlySpan<T> first, ReadOnlySpan<T> second)
    {
        bool areEqual = first.Length == second.Length;
        for (int i = 0; areEqual && i < first.Length; i++) areEqual = AreEqualSingles(first[i], second[i]);
        return areEqual;
    }

    internal override bool HasItemsOf(object? other) => other is InvocationList<T> list && AreEqual(Items, list.Items);

    /// <summary>Gives the code that kernels have for calling each item a name in the manifest.</summary>
    internal void InvokeAll() { }

    protected override void Fill(Delegate[] items) => Items = Array.ConvertAll(items, item => (T)(object)item);
}
