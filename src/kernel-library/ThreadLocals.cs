using System;

#pragma warning disable CS0626, CS0649, CS0824 // the members of a mirror are .NET's

namespace Hybridizer.KernelLibrary;

/// <summary>
/// .NET finds a thread's value by an id of the instance, which its finalizer gives back. Kernels run no finalizers, so
/// they take no ids: each thread has its own copy of a field instead, but for the caller with an instance of the
/// host's. The managed library's ThreadLocals gives an id to an instance that comes back.
/// </summary>
[Replaces("System.Threading.ThreadLocal`1")]
static class ThreadLocals<T>
{
    public static void Initialize(DotnetThreadLocal<T> self, Func<T>? factory, bool tracks)
    {
        (self._valueFactory, self._trackAllValues, self._initialized) = (factory, tracks, true);
        // It tells the instance from an earlier one at the same address.
        self._idComplement = (int)(Threads.SerialNumber() % int.MaxValue) + 1;
    }

    public static bool get_IsValueCreated(DotnetThreadLocal<T> self) => SlotOf(self) is not null;

    public static T get_Value(DotnetThreadLocal<T> self)
    {
        if (SlotOf(self) is { } slot) return slot._value;
        T value = self._valueFactory is { } factory ? factory() : default!;
        if (SlotOf(self) is not null)
            throw new InvalidOperationException(
                "ValueFactory attempted to access the Value property of this instance.");
        AddSlot(self, value);
        return value;
    }

    public static void set_Value(DotnetThreadLocal<T> self, T value)
    {
        if (SlotOf(self) is { } slot) slot._value = value;
        else AddSlot(self, value);
    }

    static bool UsesHostsTable(DotnetThreadLocal<T> self) => self._idComplement < 0 && Threads.IsCaller;

    static ref DotnetSlot<T>? OwnSlot(DotnetThreadLocal<T> self) =>
        ref Threads.OwnCopy(ref self._linkedSlot, self._idComplement);

    static DotnetSlot<T>? SlotOf(DotnetThreadLocal<T> self)
    {
        if (self._idComplement == 0)
            throw new ObjectDisposedException(null, "The ThreadLocal object has been disposed.");
        if (!UsesHostsTable(self)) return OwnSlot(self);
        int id = ~self._idComplement;
        return DotnetThreadLocal<T>.ts_slotArray is { } table && id < table.Length ? table[id].Value : null;
    }

    static void AddSlot(DotnetThreadLocal<T> self, T value)
    {
        bool usesTable = UsesHostsTable(self);
        var slot = new DotnetSlot<T>(null) { _value = value };
        if (!usesTable) OwnSlot(self) = slot;
        long handle = Locks.Hidden(self);
        if (Threads.IsCaller || self._trackAllValues) Locks.Enter(handle);
        // Where a thread has the instance to itself, its collector finds the slot only by the list.
        else if (self._idComplement < 0 || !Locks.TryEnter(handle)) return;
        if (usesTable) self.SetValueSlow(value, DotnetThreadLocal<T>.ts_slotArray);
        else Link(self._linkedSlot!, slot);
        Locks.Exit(handle);
    }

    // As the slot of a thread that has ended. The list's head has no predecessor, so that field names the caller's.
    static void Link(DotnetSlot<T> head, DotnetSlot<T> slot)
    {
        if (Threads.IsCaller) head._previous = slot;
        (slot._previous, slot._next) = (head, head._next);
        if (slot._next is { } next) next._previous = slot;
        Primitive.StoreVolatile(ref head._next, slot);
    }
}

[Mirrors("System.Threading.ThreadLocal`1")]
sealed class DotnetThreadLocal<T>
{
    internal static DotnetSlotHolder<T>[]? ts_slotArray;

    internal Func<T>? _valueFactory;
    internal DotnetSlot<T>? _linkedSlot;
    internal bool _initialized, _trackAllValues;

    /// <summary>Negative if the host made it, positive if the kernel did, and 0 once it is disposed.</summary>
    internal int _idComplement;

    internal extern void SetValueSlow(T value, DotnetSlotHolder<T>[]? table);
}

[Mirrors("System.Threading.ThreadLocal`1+LinkedSlot")]
sealed class DotnetSlot<T>
{
    internal DotnetSlot<T>? _next, _previous;
    internal T _value = default!;

    internal DotnetSlot(DotnetSlotHolder<T>[]? table) { }
}

[Mirrors("System.Threading.ThreadLocal`1+LinkedSlotVolatile")]
struct DotnetSlotHolder<T>
{
    internal DotnetSlot<T>? Value;
}
