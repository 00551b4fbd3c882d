using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

internal delegate ref byte StaticAddress();

/// <summary>
/// Where the CLR really keeps things. The JIT is asked, since no layout rule is promised for most types.
/// </summary>
internal static unsafe class ClrMemory
{
    // A stub can name only so many fields and types.
    const int FieldsInStub = 128;

    static readonly ReflectionCache<FieldInfo, StaticAddress> Addresses = new();

    sealed class AnyObject
    {
        internal byte First = 0;
    }

    /// <summary>The first byte of an object's fields, or of a boxed value.</summary>
    internal static ref byte Fields(object instance) => ref Unsafe.As<AnyObject>(instance).First;

    internal static ref byte Elements(Array array) => ref MemoryMarshal.GetArrayDataReference(array);

    internal static ref object? Slot(ref byte place) => ref Unsafe.As<byte, object?>(ref place);

    /// <summary>
    /// The offset of each field, from the start of a struct or from <see cref="Fields"/> of an object, and after them
    /// the size of a value of the type.
    /// </summary>
    internal static int[] Measure(Type type, FieldInfo[] fields)
    {
        if (fields.Length == 0 && !type.IsValueType) return [IntPtr.Size];
        if (fields.Length > FieldsInStub) return MeasureInHalves(type, fields);
        var il = new Stub();
        for (int index = 0; index <= fields.Length; index++)
        {
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldc_I4, index * sizeof(int));
            il.Emit(OpCodes.Add);
            if (index < fields.Length) EmitOffset(il, fields[index]);
            else il.Emit(OpCodes.Sizeof, Stub.Erase(type));
            il.Emit(OpCodes.Stind_I4);
        }
        MethodInfo method = il.Load($"Measure {type.Name}", typeof(void), typeof(nint));

        var results = new int[fields.Length + 1];
        fixed (int* start = results) method.CreateDelegate<Action<nint>>()((nint)start);
        return results;
    }

    static int[] MeasureInHalves(Type type, FieldInfo[] fields) =>
        [.. Measure(type, fields[..(fields.Length / 2)])[..^1], .. Measure(type, fields[(fields.Length / 2)..])];

    // Any readable address can stand for the instance, since only a difference of addresses is taken.
    static void EmitOffset(Stub il, FieldInfo field)
    {
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldflda, field);
        il.Emit(OpCodes.Ldarg_0);
        if (!field.DeclaringType!.IsValueType)
            il.Emit(OpCodes.Ldflda,
                typeof(AnyObject).GetField(nameof(AnyObject.First), BindingFlags.Instance | BindingFlags.NonPublic)!);
        il.Emit(OpCodes.Sub);
        il.Emit(OpCodes.Conv_I4);
    }

    /// <summary>Gives the address anew at each call, since a static may move or belong to a thread.</summary>
    internal static StaticAddress AddressOf(FieldInfo field) => Addresses.GetOrAdd(field, static field =>
    {
        if (field.DeclaringType == typeof(KernelCulture) && !field.IsInitOnly)
            return () => ref KernelCulture.AddressOfCurrent(field.Name);
        if (field.DeclaringType == typeof(KernelEnvironment))
            return () => ref KernelEnvironment.AddressOfFresh(field.Name);
        var il = new Stub();
        il.Emit(OpCodes.Ldsflda, field);
        return il.Load($"Address {field.Name}", typeof(byte).MakeByRefType()).CreateDelegate<StaticAddress>();
    });

    /// <summary>Copies between places of which either may be in a movable object.</summary>
    internal static void Copy(ref byte to, ref byte from, long size)
    {
        fixed (byte* target = &to, source = &from) NativeMemory.Copy(source, target, (nuint)size);
    }
}
