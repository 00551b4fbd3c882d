using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Calls a launch's method in .NET: once, or once for each thread if it reads thread indices.</summary>
internal sealed unsafe class DirectCall
{
    static readonly ReflectionCache<MethodInfo, Action<DirectCall>> Callers = new();

    readonly LaunchCall call;

    // A method that takes an array cannot take a resident array, so it gets a copy.
    readonly Dictionary<ResidentMemory, Array> standIns = [];
    readonly object?[] sequences;

    DirectCall(LaunchCall call)
    {
        this.call = call;
        sequences = Array.ConvertAll(call.Arguments, argument => argument.Sequence);
        foreach (ParameterInfo parameter in call.Method.GetParameters())
        {
            if (sequences[parameter.Position] is not IResidentOwner { Memory: var memory }) continue;
            if (!standIns.TryGetValue(memory, out Array? array))
            {
                array = standIns[memory] = Array.CreateInstance(memory.Element, memory.Count);
                ClrMemory.Copy(ref ClrMemory.Elements(array), ref *memory.ForReading(), BytesOf(memory));
            }
            sequences[parameter.Position] = array;
        }
    }

    internal static void Run(LaunchCall call)
    {
        Action<DirectCall> caller = Callers.GetOrAdd(call.Method, Compile);
        var direct = new DirectCall(call);
        try
        {
            if (call.ReadsThreadIndices) RunGrid(call.Settings.Grid, call.Settings.Block, () => caller(direct));
            else caller(direct);
        }
        finally
        {
            foreach (var (memory, array) in direct.standIns)
                ClrMemory.Copy(ref *memory.ForWriting(), ref ClrMemory.Elements(array), BytesOf(memory));
        }
    }

    static long BytesOf(ResidentMemory memory) => memory.Count * Anatomy.OfValue(memory.Element).Size;

    // The threads of a block take turns, so an update that a flavor loses to a race is not lost here too.
    static void RunGrid(dim3 grid, dim3 block, Action thread) => Parallel.For(0, (long)grid.x * grid.y * grid.z, rank =>
    {
        using DirectThread current =
            new DirectThread { Grid = grid, Block = block, BlockIndex = Unflatten(rank, grid) }.Enter();
        for (int index = 0; index < block.x * block.y * block.z; index++)
        {
            current.Index = Unflatten(index, block);
            thread();
        }
    });

    static dim3 Unflatten(long rank, dim3 size) =>
        new((int)(rank % size.x), (int)(rank / size.x % size.y), (int)(rank / size.x / size.y));

    static Action<DirectCall> Compile(MethodInfo method)
    {
        var il = new Stub();
        bool hasResult = method.ReturnType != typeof(void);
        if (hasResult)
        {
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Call, Own(nameof(Result)));
        }
        if (!method.IsStatic)
        {
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Call, Own(nameof(Target)));
            il.Emit(method.DeclaringType!.IsValueType ? OpCodes.Unbox : OpCodes.Castclass, method.DeclaringType);
        }
        foreach (ParameterInfo parameter in method.GetParameters())
        {
            Type type = parameter.ParameterType;
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldc_I4, parameter.Position);
            if (Kernel.IsSpan(type))
            {
                // A ReadOnlySpan is laid out as a Span is.
                int span = il.DeclareLocal(typeof(Span<>).MakeGenericType(type.GenericTypeArguments));
                il.Emit(OpCodes.Call, Own(nameof(SpanAt)).MakeGenericMethod(type.GenericTypeArguments));
                il.Emit(OpCodes.Stloc, span);
                il.Emit(OpCodes.Ldloca, span);
            }
            else
            {
                il.Emit(OpCodes.Call, Own(nameof(ValueAt)));
            }
            if (!type.IsByRef) il.Emit(OpCodes.Ldobj, Stub.Erase(type));
        }
        // A tail call is not inlined, so the stack of an exception keeps the kernel's line.
        if (!hasResult) il.Emit(OpCodes.Tailcall);
        il.Emit(OpCodes.Call, method);
        if (hasResult) il.Emit(OpCodes.Stobj, Stub.Erase(method.ReturnType));
        return il.Load($"Call {method.Name}", typeof(void), typeof(DirectCall)).CreateDelegate<Action<DirectCall>>();
    }

    static MethodInfo Own(string name) =>
        typeof(DirectCall).GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic)!;

    object? Target() => call.Target;

    ref byte Result() => ref call.Arguments[^1].Value;

    // An address that gets here is null, as is its sequence.
    ref byte ValueAt(int index) => ref call.Arguments[index].Passing is Passing.Sequence or Passing.Address
        ? ref Unsafe.As<object?, byte>(ref sequences[index])
        : ref call.Arguments[index].Value;

    Span<T> SpanAt<T>(int index) => sequences[index] is Array array
        ? MemoryMarshal.CreateSpan(ref Unsafe.As<byte, T>(ref ClrMemory.Elements(array)), array.Length)
        : MemoryMarshal.CreateSpan(ref Unsafe.AsRef<T>(call.Arguments[index].Start), call.Arguments[index].Length);
}
