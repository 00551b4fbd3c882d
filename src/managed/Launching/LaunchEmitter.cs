using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>How a caller gives one argument.</summary>
internal enum Passing
{
    /// <summary>As the kernel declares it, by value.</summary>
    Value,
    /// <summary>As the kernel declares it, by reference.</summary>
    Reference,
    /// <summary>By value, for an <c>in</c> parameter.</summary>
    CopyForReference,
    /// <summary>As the kernel declares it, a span.</summary>
    Span,
    /// <summary>An array or resident array.</summary>
    Sequence,
    /// <summary>A device address.</summary>
    Address,
}

/// <summary>Writes the IL that hands typed arguments to a <see cref="Launch"/>, with no boxing.</summary>
internal static class LaunchEmitter
{
    // The two have the same methods. Choosing here leaves a launch nothing to test.
    static readonly Type Receiver = VerifyMode.IsOn ? typeof(VerifiedLaunch) : typeof(Launch);

    /// <summary>
    /// Expects a launch on the stack, and the kernel's arguments from <paramref name="firstArgument"/> on. Leaves the
    /// stack empty.
    /// </summary>
    internal static void Emit(ILGenerator il, Type[] types, Passing[] passings, int firstArgument = 1)
    {
        LocalBuilder launch = il.DeclareLocal(Receiver);
        if (VerifyMode.IsOn) il.Emit(OpCodes.Newobj, Receiver.GetConstructor([typeof(Launch)])!);
        il.Emit(OpCodes.Stloc, launch);
        il.BeginExceptionBlock();
        for (int index = 0; index < types.Length; index++)
        {
            il.Emit(OpCodes.Ldloc, launch);
            il.Emit(OpCodes.Ldc_I4, index);
            EmitArgument(il, (short)(index + firstArgument), types[index], passings[index]);
        }
        il.Emit(OpCodes.Ldloc, launch);
        Call(il, nameof(Launch.Run));
        il.BeginFinallyBlock();
        il.Emit(OpCodes.Ldloc, launch);
        Call(il, nameof(Launch.End));
        il.EndExceptionBlock();
    }

    static void EmitArgument(ILGenerator il, short argument, Type type, Passing passing)
    {
        il.Emit(passing is Passing.Value or Passing.CopyForReference ? OpCodes.Ldarga : OpCodes.Ldarg, argument);
        switch (passing)
        {
            case Passing.Value:
                Call(il, nameof(Launch.PassValue));
                break;
            case Passing.Sequence:
                Call(il, nameof(Launch.PassSequence));
                break;
            case Passing.Address:
                Call(il, nameof(Launch.PassAddress));
                break;
            case Passing.Span:
                Type open = type.GetGenericTypeDefinition().MakeGenericType(Type.MakeGenericMethodParameter(0));
                MethodInfo getReference = typeof(MemoryMarshal).GetMethod(nameof(MemoryMarshal.GetReference), [open])!;
                il.Emit(OpCodes.Call, getReference.MakeGenericMethod(type.GenericTypeArguments));
                Pin(il);
                il.Emit(OpCodes.Ldarga, argument);
                il.Emit(OpCodes.Call, type.GetProperty(nameof(Span<byte>.Length))!.GetMethod!);
                Call(il, nameof(Launch.PassView));
                break;
            default:
                Pin(il);
                il.Emit(OpCodes.Ldc_I4_1);
                Call(il, nameof(Launch.PassView));
                break;
        }
    }

    // Turns the reference on the stack into a pointer that is good until the method returns.
    static void Pin(ILGenerator il)
    {
        LocalBuilder pinned = il.DeclareLocal(typeof(byte).MakeByRefType(), pinned: true);
        il.Emit(OpCodes.Stloc, pinned);
        il.Emit(OpCodes.Ldloc, pinned);
        il.Emit(OpCodes.Conv_U);
    }

    static void Call(ILGenerator il, string name) =>
        il.Emit(OpCodes.Call, Receiver.GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic)!);
}
