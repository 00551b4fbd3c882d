using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Turns a kernel's fault into the exception that .NET would have thrown.</summary>
internal static unsafe class Faults
{
    internal static void ThrowIfDeferred()
    {
        nint satellite;
        HybFault fault;
        HybStatus status = NativeRuntime.hyb_take_deferred_fault(&satellite, &fault);
        if (status == HybStatus.Faulted) throw ToException(Satellite.FromHandle(satellite), fault, []);
        NativeRuntime.Check(status);
        NativeRuntime.Check(NativeRuntime.hyb_resident_check_spans(checksAll: 0));
    }

    internal static Exception ToException(Satellite satellite, HybFault fault, ReadOnlySpan<byte> log)
    {
        long first = fault.Values[0], second = fault.Values[1];
        string where = Describe(satellite.Manifest, fault);
        return fault.Kind switch
        {
            HybFaultKind.Index =>
                new IndexOutOfRangeException($"Index {first} is outside the bounds of length {second}.{where}"),
            HybFaultKind.Null => new NullReferenceException($"A null reference was used.{where}"),
            HybFaultKind.Divide => new DivideByZeroException($"An integer was divided by zero.{where}"),
            HybFaultKind.Overflow => new OverflowException($"An arithmetic operation overflowed.{where}"),
            HybFaultKind.Cast =>
                new InvalidCastException(
                    $"{NameOf(satellite, first)} cannot be cast to {NameOf(satellite, second)}.{where}"),
            HybFaultKind.ArrayType =>
                new ArrayTypeMismatchException($"The array cannot hold an element of this type.{where}"),
            HybFaultKind.Throw => Thrown(satellite, satellite.Manifest->Exceptions[first], second, log, where),
            HybFaultKind.SharedMemory => new InvalidOperationException(
                $"The kernel needs at least {first} bytes of shared memory, but the launch gave {second}. Give more " +
                $"with SetDistrib or Bind.{where}"),
            HybFaultKind.Heap =>
                new OutOfMemoryException($"A thread's heap has no room for {first} more bytes.{where}"),
            HybFaultKind.Stack =>
                new InsufficientExecutionStackException($"The recursion is too deep for a thread's stack.{where}"),
            HybFaultKind.UnknownType when satellite.Types.AddedClass is { } added =>
                HotReload.Lacks($"the class {added}"),
            HybFaultKind.UnknownType => new NotSupportedException(UnknownClasses.Explain(
                satellite.Types.FindUnknown(first) ?? satellite.Types.FindNumbered(first)) + where),
            HybFaultKind.NeedsBlocks => new NotSupportedException(
                "The kernel came to a thread index that it might have avoided, and this launch cannot start again on every " +
                $"thread. Read threadIdx.x at the start of the entry point, so that it always runs on every thread.{where}"),
            HybFaultKind.GridSync => new InvalidOperationException(
                $"The kernel waits for the whole grid, so call SetGridSync(true) before launching it.{where}"),
            HybFaultKind.Polling => new NotSupportedException(
                "The kernel polls its own copy of the host's data, so it cannot see a store that the host makes " +
                "while it runs. Do the work in several launches and test the flag between them, or read it once, " +
                $"ahead of the loop.{where}"),
            HybFaultKind.Hazard => new InvalidOperationException($"{Marshal.PtrToStringUTF8((nint)first)}."),
            HybFaultKind.Trap => new InvalidOperationException(first == 0
                ? "The kernel called __trap."
                : "The kernel used a surface, and only a GPU has those."),
            HybFaultKind.StaticConstructor when Initialise(satellite.Types[(int)first].Type) is { } failure => failure,
            _ => new InvalidOperationException($"The kernel stopped with fault {(int)fault.Kind}.{where}"),
        };
    }

    internal static bool IsForPendingClass(in HybFault fault) =>
        fault.Kind == HybFaultKind.StaticConstructor && fault.Values[1] == (long)ConstructorState.IsPending;

    internal static NotSupportedException ConstructorConflict(Satellite satellite, HybFault fault) => new(
        $"The static constructor of {NameOf(satellite, fault.Values[0])} would have to run in the middle of the " +
        "kernel, which has used a static field that it uses too. Nothing was changed. Use the class at the start of " +
        $"the kernel.{Describe(satellite.Manifest, fault)}");

    /// <summary>Returns what .NET throws at each use of a class whose static constructor has failed.</summary>
    internal static TypeInitializationException? Initialise(Type type)
    {
        try
        {
            RuntimeHelpers.RunClassConstructor(type.TypeHandle);
            return null;
        }
        catch (TypeInitializationException failure)
        {
            return failure;
        }
    }

    static string Describe(HybManifest* manifest, in HybFault fault)
    {
        string thread = $"block ({fault.Block.x}, {fault.Block.y}, {fault.Block.z}), thread ({fault.Thread.x}, " +
            $"{fault.Thread.y}, {fault.Thread.z})";
        if ((uint)fault.Position >= (uint)manifest->PositionCount) return $" In {thread}.";
        HybPosition position = manifest->Positions[fault.Position];
        string file = position.File.ToString();
        return file is ""
            ? $" In {position.Method}, {thread}."
            : $" At {file}({position.Line},{position.Column}) in {position.Method}, {thread}.";
    }

    static string NameOf(Satellite satellite, long id)
    {
        if (satellite.Types.FindUnknown(id) is { } unknown) return unknown.ToString();
        if (id <= HybType.None || id >= satellite.Manifest->TypeCount) return "a type that the build did not see";
        DeviceType type = satellite.Types[(int)id];
        if (type is { Kind: HybTypeKind.Class, Element.Id: not HybType.None }) type = type.Element;
        return type.Type.ToString();
    }

    static Exception Thrown(Satellite satellite, HybException listed, long logged, ReadOnlySpan<byte> log, string where)
    {
        Type type = satellite.Types[listed.Type].Type;
        string text = logged > 0 && logged <= log.Length ? KernelOutput.Message(log, (int)logged - 1, satellite.Types)
            : listed.Message.IsNull ? "" : listed.Message.ToString();
        if (text is "") text = $"The kernel threw {type}";
        text += text is [.., '.' or '!' or '?'] ? where : $".{where}";

        // A user's constructor may want arguments that we do not have, or reword the message, so only .NET's are run:
        // the nearest that takes a message and an inner exception, since some read a lone string as a name.
        var exception = (Exception)RuntimeHelpers.GetUninitializedObject(type);
        if (exception is AggregateException)
        {
            // It alone refuses a null inner exception.
            typeof(AggregateException).GetConstructor([typeof(string)])!.Invoke(exception, [text]);
            return exception;
        }
        ConstructorInfo? constructor = null;
        for (Type ancestor = type; constructor is null; ancestor = ancestor.BaseType!)
        {
            if (ancestor.Assembly == typeof(Exception).Assembly)
                constructor = ancestor.GetConstructor([typeof(string), typeof(Exception)]);
        }
        constructor.Invoke(exception, [text, null]);
        return exception;
    }
}
