using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>An argument as its caller gave it. The memory is on that caller's stack or pinned.</summary>
internal unsafe struct Argument
{
    internal Passing Passing;
    internal void* Start;
    internal int Length;
    internal object? Sequence;

    /// <summary>In place of <see cref="Start"/>, once the caller has returned: its one element is the value.</summary>
    internal Array? Copy;

    internal readonly ref byte Value => ref Copy is null ? ref *(byte*)Start : ref ClrMemory.Elements(Copy);

    internal static Argument OfValue(ref byte value) =>
        new() { Passing = Passing.Value, Start = Unsafe.AsPointer(ref value) };

    internal static Argument OfView(void* start, int length) =>
        new() { Passing = Passing.Span, Start = start, Length = length };

    internal static Argument OfSequence(object? sequence) => new() { Passing = Passing.Sequence, Sequence = sequence };

    internal static Argument OfAddress(nint address) => new() { Passing = Passing.Address, Start = (void*)address };

    internal readonly void PassTo(Launch launch, int index)
    {
        if (Passing == Passing.Value) launch.PassValue(index, ref Value);
        else if (Passing == Passing.Sequence) launch.PassSequence(index, Sequence);
        else if (Passing == Passing.Address) launch.PassAddress(index, (nint)Start);
        else launch.PassView(index, Start, Length);
    }
}

/// <summary>What a launch was asked to do, kept so that it can be done again.</summary>
internal sealed unsafe class LaunchCall(HybRunner runner, Kernel kernel, LaunchSettings settings, object? target)
{
    internal HybRunner Runner => runner;

    internal Kernel Kernel => kernel;

    internal object? Target => target;

    internal MethodInfo Method => kernel.Method.Called;

    internal Argument[] Arguments { get; } = new Argument[kernel.Parameters.Length];

    /// <summary>Set once the call of an inline kernel is recorded.</summary>
    internal RecordedClosure? Closure { get; private set; }

    internal HybEntryPoint* Entry => kernel.Satellite.Manifest->EntryPoints + kernel.Index;

    internal LaunchSettings GivenSettings { get; set; } = settings;

    /// <summary>With the shape spelt out where the kernel can tell it, since each flavor has its own default.</summary>
    internal LaunchSettings Settings
    {
        get
        {
            if (GivenSettings.HasShape || !ReadsThreadIndices) return GivenSettings;
            HybShape shape = kernel.Satellite.DefaultShape;
            return GivenSettings with { Grid = shape.Grid, Block = shape.Block, HasShape = true };
        }
    }

    internal bool ReadsThreadIndices => kernel.InDotNet is null && Entry->Mode == HybEntryPoint.BlocksMode;

    internal void Pass(int index, Argument argument) => Arguments[index] = argument;

    /// <summary>Lets the call outlive its caller's stack.</summary>
    internal void CopyArguments()
    {
        foreach (ParameterInfo declared in Method.GetParameters())
        {
            ref Argument argument = ref Arguments[declared.Position];
            if ((argument.Passing == Passing.Span && argument.Start is not null)
                || (argument.Passing == Passing.Value && declared.ParameterType.IsByRefLike))
                throw new NotSupportedException(
                    $"{kernel.Name}, argument '{declared.Name}': a span or ref cannot be recorded " +
                    (kernel.InDotNet is null
                        ? "while a static constructor that the recording may come to has not run; pass the array."
                        : "in .NET; pass the array."));
            if (argument.Passing != Passing.Value) continue;
            Type type = declared.ParameterType;
            argument.Copy = new Func<Argument, Array>(CopyOf<int>).Method.GetGenericMethodDefinition()
                .MakeGenericMethod(type.IsPointer || type.IsFunctionPointer ? typeof(nint) : type)
                .CreateDelegate<Func<Argument, Array>>()(argument);
        }
        if (kernel.Method.Driver is null) return;
        ref object? body = ref ClrMemory.Slot(ref Arguments[^1].Value);
        Closure = new RecordedClosure((Delegate)body!);
        body = Closure.Body;
    }

    static Array CopyOf<T>(Argument argument) => new[] { Unsafe.As<byte, T>(ref argument.Value) };

    internal FieldInfo StaticField(int index) => kernel.Satellite.Types.FindField(
        kernel.Satellite.Manifest->Statics[Entry->Statics[index].Field], BindingFlags.Static);

    /// <summary>The position of the kernel, as compilers write one.</summary>
    internal string Where() => Describe(Entry->Position);

    /// <summary>The lines that may write a place.</summary>
    internal List<string> WritersOf(Place place)
    {
        Region region = place.Region;
        string? field = region.Owner is StaticAddress ? region.Root.Name
            : region.HasIndex || region.Owner is null or ValueType ? null : place.Leaf.Field;
        var lines = new List<string>();
        foreach (HybWrite write in new ReadOnlySpan<HybWrite>(Entry->Writes, Entry->WriteCount))
        {
            if (write.Root.ToString() != region.Root.Name || write.Field.ToString() != (field ?? "")) continue;
            if (write.Element != HybType.None && region.Owner is Array array
                && !kernel.Satellite.Types[write.Element].Type.IsAssignableFrom(array.GetType().GetElementType()))
                continue;
            string line = Describe(write.Position);
            if (!lines.Contains(line)) lines.Add(line);
        }
        return lines;
    }

    /// <summary>The same entry point in the OMP satellite beside its own; null if there is none.</summary>
    internal Kernel? FindOnOpenMP()
    {
        string own = kernel.Satellite.Path, ending = $"_{kernel.Satellite.Flavor}.dll";
        Satellite? satellite = own.EndsWith(ending, StringComparison.Ordinal)
            && $"{own[..^ending.Length]}_{Flavors.OpenMP}.dll" is var path && File.Exists(path)
            ? Satellite.Load(path, Flavors.OpenMP, kernel.Satellite.Home)
            : SatelliteSearch.LoadFor(kernel.Method.Code.Module.Assembly, [Flavors.OpenMP], null).FirstOrDefault();
        return Kernel.Find(satellite, kernel.Method);
    }

    string Describe(int number)
    {
        HybPosition position = kernel.Satellite.Manifest->Positions[number];
        return position.Line == 0 ? $"{position.Method}" : $"{position.File}({position.Line},{position.Column})";
    }
}

internal sealed unsafe partial class Launch
{
    internal LaunchCall Describe() => new(runner, kernel, settings, target);

    /// <summary>The reference takes them by itself, also on other threads.</summary>
    internal void ReleaseLocks() => locks.End();
}
