using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Turns a kernel's fault into the exception that .NET would have thrown. The native runtime names it and words it,
/// but for what only .NET knows: formatted messages, and classes that the build did not see.
/// </summary>
internal static unsafe class Faults
{
    internal static void ThrowIfDeferred()
    {
        nint satellite;
        HybFault fault;
        if (!RuntimePresence.IsPresent) return;
        HybStatus status = NativeRuntime.hyb_take_deferred_fault(&satellite, &fault);
        if (status == HybStatus.Faulted) throw ToException(Satellite.FromHandle(satellite), fault, []);
        NativeRuntime.Check(status);
        NativeRuntime.Check(NativeRuntime.hyb_resident_check_spans(checksAll: 0));
    }

    internal static Exception ToException(Satellite satellite, HybFault fault, ReadOnlySpan<byte> log)
    {
        long first = fault.Values[0];
        TypeTable types = satellite.Types;
        switch (fault.Kind)
        {
            case HybFaultKind.Throw:
                HybException listed = satellite.Manifest->Exceptions[first];
                string text = TextOf(listed, fault.Values[1], log, types);
                Exception exception = Create(types[listed.Type].Type, Message(satellite, fault, text));
                if (listed.Result != 0) exception.HResult = listed.Result;
                if (!listed.Field.IsNull)
                    FieldOf(exception, listed.Field.ToString()).SetValue(exception, listed.Value.ToString());
                return exception;
            case HybFaultKind.UnknownType when OpaqueDelegates.RefusalOf(first) is { } refusal:
                return Create(ClassOf(satellite, fault), Message(satellite, fault, refusal));
            case HybFaultKind.UnknownType when types.AddedClass is { } added:
                return HotReload.Lacks($"the class {added}");
            case HybFaultKind.UnknownType when (types.FindUnknown(first) ?? types.FindNumbered(first)) is { } unknown:
                return Create(ClassOf(satellite, fault), Message(satellite, fault, UnknownClasses.Explain(unknown)));
            case HybFaultKind.StaticConstructor when Initialise(types[(int)first].Type) is { } failure:
                return failure;
            default:
                return Create(ClassOf(satellite, fault), Message(satellite, fault));
        }
    }

    /// <summary>Where the kernel has the exception that it threw as an object, or 0.</summary>
    internal static long ThrownAddress(in HybFault fault) =>
        fault.Kind == HybFaultKind.Throw && fault.Values[1] < 0 ? -fault.Values[1] : 0;

    /// <summary>Ends the message of such an exception as that of any other fault ends.</summary>
    internal static Exception AddPlace(Exception exception, Satellite satellite, HybFault fault)
    {
        FieldInfo message = FieldOf(exception, "_message");
        string cause = message.GetValue(exception) is string { Length: > 0 } text
            ? text
            : $"The kernel threw {exception.GetType()}";
        message.SetValue(exception, Message(satellite, fault, cause));
        return exception;
    }

    // Of one of .NET's classes, which the user's may hide with one of the same name.
    static FieldInfo FieldOf(Exception exception, string name)
    {
        const BindingFlags Own = BindingFlags.Instance | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        FieldInfo? field = null;
        for (Type? type = exception.GetType(); type is not null; type = type.BaseType)
            field = type.GetField(name, Own) ?? field;
        return field!;
    }

    internal static bool IsForPendingClass(in HybFault fault) =>
        fault.Kind == HybFaultKind.StaticConstructor && fault.Values[1] == (long)ConstructorState.IsPending;

    internal static NotSupportedException ConstructorConflict(Satellite satellite, HybFault fault) =>
        new(Message(satellite, fault,
            $"The static constructor of {satellite.Types[(int)fault.Values[0]].Type} would have to run in the middle " +
            "of the kernel, which has used a static field that it uses too. Nothing was changed. Use the class at " +
            "the start of the kernel."));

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

    static Type ClassOf(Satellite satellite, HybFault fault) => typeof(Exception).Assembly.GetType(
        Marshal.PtrToStringUTF8(NativeRuntime.hyb_fault_exception(satellite.Handle, &fault))!, throwOnError: true)!;

    /// <summary>The runtime's message, with <paramref name="cause"/> in place of its own if not empty.</summary>
    static string Message(Satellite satellite, HybFault fault, string cause = "")
    {
        Type? unlisted = fault.Kind == HybFaultKind.Cast ? satellite.Types.FindUnknown(fault.Values[0]) : null;
        var dotnet = new HybDotnetFault { UnlistedType = Marshal.StringToCoTaskMemUTF8(unlisted?.ToString()) };
        if (cause is [.., char last]) (dotnet.HasOwnCause, dotnet.LastCharacter) = (1, last);
        nint rest = NativeRuntime.hyb_fault_message(satellite.Handle, &fault, &dotnet);
        Marshal.FreeCoTaskMem(dotnet.UnlistedType);
        return cause + Marshal.PtrToStringUTF8(rest);
    }

    // A literal is taken here too, since the runtime's messages have a limited length.
    static string TextOf(HybException listed, long logged, ReadOnlySpan<byte> log, TypeTable types) =>
        logged > 0 && logged <= log.Length ? KernelOutput.Message(log, (int)logged - 1, types)
        : listed.Message.IsNull ? "" : listed.Message.ToString();

    static Exception Create(Type type, string text)
    {
        // A user's constructor may want arguments that we do not have, or reword the message, so only .NET's are run:
        // the nearest that takes a message and an inner exception, since some read a lone string as a name.
        // Even that may reword it.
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
        FieldOf(exception, "_message").SetValue(exception, text);
        return exception;
    }
}
