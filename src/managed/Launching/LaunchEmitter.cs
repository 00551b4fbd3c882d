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
    const BindingFlags Own = BindingFlags.Instance | BindingFlags.Static | BindingFlags.NonPublic;

    // The two have the same methods. Choosing here leaves a launch nothing to test.
    static readonly Type Receiver = VerifyMode.IsOn ? typeof(VerifiedLaunch) : typeof(Launch);

    /// <summary>
    /// Expects a launch on the stack, and leaves the stack empty. A span must be declared as a Span of bytes.
    /// </summary>
    /// <param name="il">The method.</param>
    /// <param name="passings">One for each parameter of the kernel.</param>
    /// <param name="firstArgument">The method's argument that is the kernel's first.</param>
    internal static void Emit(IIlWriter il, Passing[] passings, int firstArgument = 1)
    {
        int launch = il.DeclareLocal(Receiver);
        if (VerifyMode.IsOn) il.Emit(OpCodes.Newobj, Receiver.GetConstructor([typeof(Launch)])!);
        il.Emit(OpCodes.Stloc, launch);
        il.BeginTry();
        for (int index = 0; index < passings.Length; index++)
        {
            il.Emit(OpCodes.Ldloc, launch);
            il.Emit(OpCodes.Ldc_I4, index);
            EmitArgument(il, index + firstArgument, passings[index]);
        }
        il.Emit(OpCodes.Ldloc, launch);
        Call(il, nameof(Launch.Run));
        il.BeginFinally();
        il.Emit(OpCodes.Ldloc, launch);
        Call(il, nameof(Launch.End));
        il.EndFinally();
    }

    static void EmitArgument(IIlWriter il, int argument, Passing passing)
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
                il.Emit(OpCodes.Call, typeof(LaunchEmitter).GetMethod(nameof(StartOf), Own)!);
                Pin(il);
                il.Emit(OpCodes.Ldarga, argument);
                il.Emit(OpCodes.Call, typeof(Span<byte>).GetProperty(nameof(Span<byte>.Length))!.GetMethod!);
                Call(il, nameof(Launch.PassView));
                break;
            default:
                Pin(il);
                il.Emit(OpCodes.Ldc_I4_1);
                Call(il, nameof(Launch.PassView));
                break;
        }
    }

    static ref byte StartOf(Span<byte> span) => ref MemoryMarshal.GetReference(span);

    // Turns the reference on the stack into a pointer that is good until the method returns.
    static void Pin(IIlWriter il)
    {
        int pinned = il.DeclareLocal(typeof(byte).MakeByRefType(), isPinned: true);
        il.Emit(OpCodes.Stloc, pinned);
        il.Emit(OpCodes.Ldloc, pinned);
        il.Emit(OpCodes.Conv_U);
    }

    static void Call(IIlWriter il, string name) => il.Emit(OpCodes.Call, Receiver.GetMethod(name, Own)!);
}
