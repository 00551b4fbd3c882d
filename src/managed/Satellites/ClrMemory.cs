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
        var method = new DynamicMethod($"Measure {type.Name}", null, [typeof(nint)], typeof(ClrMemory).Module,
            skipVisibility: true);
        ILGenerator il = method.GetILGenerator();
        for (int index = 0; index <= fields.Length; index++)
        {
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldc_I4, index * sizeof(int));
            il.Emit(OpCodes.Add);
            if (index < fields.Length) EmitOffset(il, fields[index]);
            else il.Emit(OpCodes.Sizeof, type);
            il.Emit(OpCodes.Stind_I4);
        }
        il.Emit(OpCodes.Ret);

        var results = new int[fields.Length + 1];
        fixed (int* start = results) method.CreateDelegate<Action<nint>>()((nint)start);
        return results;
    }

    // Any readable address can stand for the instance, since only a difference of addresses is taken.
    static void EmitOffset(ILGenerator il, FieldInfo field)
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

    internal static StaticAddress AddressOf(FieldInfo field)
    {
        if (field.DeclaringType == typeof(KernelCulture) && !field.IsInitOnly) return KernelCulture.AddressOfCurrent;
        var method = new DynamicMethod($"Address {field.Name}", typeof(byte).MakeByRefType(), null,
            typeof(ClrMemory).Module, skipVisibility: true);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldsflda, field);
        il.Emit(OpCodes.Ret);
        return method.CreateDelegate<StaticAddress>();
    }

    /// <summary>Copies between places of which either may be in a movable object.</summary>
    internal static void Copy(ref byte to, ref byte from, long size)
    {
        fixed (byte* target = &to, source = &from) NativeMemory.Copy(source, target, (nuint)size);
    }
}
