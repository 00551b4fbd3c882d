using System;
using System.Collections.Generic;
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
    /// Expects a launch on the stack, and leaves the result there, if there is one.
    /// </summary>
    /// <param name="il">The method.</param>
    /// <param name="passings">One for each parameter of the kernel.</param>
    /// <param name="result">Its type, or void.</param>
    /// <param name="firstArgument">The method's argument that is the kernel's first.</param>
    /// <param name="held">The spans inside the arguments.</param>
    internal static void Emit(IIlWriter il, Passing[] passings, Type result, int firstArgument = 1,
        List<HeldSpan>? held = null)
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
        for (int index = 0; index < held?.Count; index++)
        {
            HeldSpan span = held[index];
            il.Emit(OpCodes.Ldloc, launch);
            il.Emit(OpCodes.Ldc_I4, passings.Length + index);
            EmitSpan(il, span.Parameter + firstArgument, span.Path);
        }
        int? room = result == typeof(void) ? null : il.DeclareLocal(result);
        if (room is not null)
        {
            il.Emit(OpCodes.Ldloc, launch);
            il.Emit(OpCodes.Ldc_I4, passings.Length + (held?.Count ?? 0));
            il.Emit(OpCodes.Ldloca, room.Value);
            il.Emit(OpCodes.Conv_U);
            il.Emit(OpCodes.Ldc_I4_1);
            Call(il, nameof(Launch.PassView));
        }
        il.Emit(OpCodes.Ldloc, launch);
        Call(il, nameof(Launch.Run));
        il.BeginFinally();
        il.Emit(OpCodes.Ldloc, launch);
        Call(il, nameof(Launch.End));
        il.EndFinally();
        if (room is not null) il.Emit(OpCodes.Ldloc, room.Value);
    }

    static void EmitArgument(IIlWriter il, int argument, Passing passing)
    {
        if (passing == Passing.Span)
        {
            EmitSpan(il, argument, []);
            return;
        }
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
            default:
                Pin(il);
                il.Emit(OpCodes.Ldc_I4_1);
                Call(il, nameof(Launch.PassView));
                break;
        }
    }

    // Every span is a reference and a count.
    static void EmitSpan(IIlWriter il, int argument, FieldInfo[] path)
    {
        void Read(string part)
        {
            il.Emit(OpCodes.Ldarga, argument);
            foreach (FieldInfo field in path) il.Emit(OpCodes.Ldflda, field);
            il.Emit(OpCodes.Call, typeof(LaunchEmitter).GetMethod(part, Own)!);
        }

        Read(nameof(StartOf));
        Pin(il);
        Read(nameof(LengthOf));
        Call(il, nameof(Launch.PassView));
    }

    static ref byte StartOf(in Span<byte> span) => ref MemoryMarshal.GetReference(span);

    static int LengthOf(in Span<byte> span) => span.Length;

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
