using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>An argument as its caller gave it. The memory is on that caller's stack or pinned.</summary>
internal unsafe struct Argument
{
    internal Passing Passing;
    internal void* Start;
    internal int Length;
    internal object? Sequence;

    internal readonly void PassTo(Launch launch, int index)
    {
        if (Passing == Passing.Value) launch.PassValue(index, ref *(byte*)Start);
        else if (Passing == Passing.Sequence) launch.PassSequence(index, Sequence);
        else if (Passing == Passing.Address) launch.PassAddress(index, (nint)Start);
        else launch.PassView(index, Start, Length);
    }
}

/// <summary>What a launch was asked to do, kept so that a reference can do the same.</summary>
internal sealed unsafe class LaunchCall(HybRunner runner, Kernel kernel, LaunchSettings settings, object? target,
    MethodInfo method)
{
    internal HybRunner Runner => runner;

    internal Kernel Kernel => kernel;

    internal object? Target => target;

    internal MethodInfo Method => method;

    internal Argument[] Arguments { get; } = new Argument[kernel.Parameters.Length];

    internal HybEntryPoint* Entry => kernel.Satellite.Manifest->EntryPoints + kernel.Index;

    /// <summary>With the shape spelt out where the kernel can tell it, since each flavor has its own default.</summary>
    internal LaunchSettings Settings
    {
        get
        {
            if (settings.HasShape || !ReadsThreadIndices) return settings;
            HybShape shape = kernel.Satellite.DefaultShape;
            return settings with { Grid = shape.Grid, Block = shape.Block, HasShape = true };
        }
    }

    internal bool ReadsThreadIndices => Entry->Mode == HybEntryPoint.BlocksMode;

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
            ? Satellite.Load(path, Flavors.OpenMP)
            : SatelliteSearch.LoadBeside(method.Module.Assembly, Flavors.OpenMP);
        return Kernel.Find(satellite, method);
    }

    string Describe(int number)
    {
        HybPosition position = kernel.Satellite.Manifest->Positions[number];
        return position.Line == 0 ? $"{position.Method}" : $"{position.File}({position.Line},{position.Column})";
    }
}

internal sealed unsafe partial class Launch
{
    internal LaunchCall Describe() => new(runner, kernel, settings, target,
        kernel.Satellite.Types.FindMethod(kernel.Satellite.Manifest->EntryPoints[kernel.Index].Method));
}
