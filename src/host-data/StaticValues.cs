using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.HostData;

/// <summary>
/// The statics of one satellite, laid out by the graph that a .NET host would send with a launch. The file is that of
/// manifest/static_values.h.
/// </summary>
sealed unsafe class StaticValues : IDisposable
{
    const long MostBytes = 1L << 30;

    [Flags]
    enum Use { Used = 1, MayChange = 2, Written = 4, Fresh = 8 }

    enum FreshKind { Zeros, Random, Times, Processors }

    readonly Satellite satellite;
    readonly Graph graph = new();

    // By their offsets in the block.
    readonly SortedDictionary<int, (FreshKind Kind, long Operand)> fresh = [];

    StaticValues(Satellite satellite)
    {
        this.satellite = satellite;
        graph.Image.Append(Math.Max(satellite.Manifest->StaticsSize, 1), 1);
        graph.Begin(satellite, "its statics", null, GraphOptions.PacksAllArrays | GraphOptions.LinksAllPointers);
    }

    public void Dispose() => graph.Dispose();

    /// <summary>Leaves no file if no kernel needs one. Refuses the kernels whose statics cannot be stored.</summary>
    internal static void Write(string path, Entry[] all)
    {
        File.Delete(path);
        while (Array.FindAll(all, entry => entry is { Refusal: null, NeedsValues: true }) is [var first, ..] entries)
        {
            using var values = new StaticValues(first.Satellite);
            try
            {
                values.Save(path, entries, Array.FindAll(all, entry => !entry.NeedsValues));
                return;
            }
            catch (Exception error) when (error is NotSupportedException or ApplicationException)
            {
                Entry[] users = Array.FindAll(entries, entry => values.IsToBlame(entry));
                foreach (Entry entry in users.Length > 0 ? users : entries)
                    entry.Refusal = $"{error.Message.TrimEnd('.')}. At {entry.Line}";
            }
        }
    }

    /// <summary>Of all that kernels see of one static.</summary>
    internal static ulong Digest(Entry user, FieldInfo field)
    {
        using var values = new StaticValues(user.Satellite);
        try
        {
            values.Add(KernelOf(user).Statics.First(each => FieldOf(user, each) == field), Direction.None);
            values.Complete();
            return Checksum.Of(new ReadOnlySpan<byte>(values.graph.Image.Start, (int)values.graph.ImageSize));
        }
        catch (Exception error) when (error is NotSupportedException or ApplicationException)
        {
            return 0; // writing it will fail too
        }
    }

    static Kernel KernelOf(Entry entry) => Kernel.Find(entry.Satellite, new KernelMethod(entry.Method))!;

    static FieldInfo? FieldOf(Entry entry, KernelStatic each) => entry.Fields.Keys.FirstOrDefault(field =>
        field.DeclaringType == each.Owner && field.Name == entry.Satellite.Manifest->Statics[each.Index].Name.ToString());

    bool IsToBlame(Entry entry) => graph.Origin == entry.Listed->Symbol.ToString()
        || entry.Fields.Keys.Any(field => graph.Origin == $"static field {field.DeclaringType}.{field.Name}");

    void Add(KernelStatic field, Direction direction)
    {
        graph.Origin = field.Origin;
        graph.AddStatic(field.Address, field.Layout, field.Offset, direction);
    }

    void Complete()
    {
        // A Type among the values may be new to the tables that describe types.
        int typeCount = satellite.Types.NumberEnd;
        graph.Complete();
        if (typeCount < satellite.Types.NumberEnd) graph.Complete();
        if (graph.NodeCount > 0)
        {
            graph.Origin = graph.Nodes[0].Origin;
            throw graph.Refusal("only a .NET host has resident arrays; use an ordinary array, which stays on the GPU too");
        }
        if (graph.ImageSize > MostBytes)
        {
            graph.Origin = graph.Runs.Take(graph.RunCount).GroupBy(run => run.Origin).MaxBy(runs => runs.Count())!.Key;
            throw graph.Refusal($"a satellite holds up to {MostBytes >> 20} MiB of statics, and these take " +
                $"{graph.ImageSize >> 20}; pass large tables as parameters");
        }
        graph.ImageAddress = 0;
        graph.StoreLinks();
    }

    /// <summary>The statics whose values go into the image. Those of .NET that describe the moment do not.</summary>
    List<KernelStatic> ListStored(Entry entry)
    {
        List<KernelStatic> stored = [];
        graph.Origin = entry.Listed->Symbol.ToString();
        foreach (KernelStatic each in KernelOf(entry).Statics)
        {
            FieldInfo? field = FieldOf(entry, each);
            bool isOfMachine = each.Owner == typeof(Environment) || each.Owner == typeof(KernelEnvironment);
            (FreshKind, long)? kind = field?.Name switch
            {
                nameof(KernelEnvironment.RandomKey) when isOfMachine => (FreshKind.Random, each.Layout.DeviceSize),
                nameof(KernelEnvironment.Start) when isOfMachine => (FreshKind.Times, Stopwatch.Frequency),
                nameof(KernelEnvironment.IsWindows) when isOfMachine => null,
                "<ProcessorCount>k__BackingField" when isOfMachine => (FreshKind.Processors, 0),
                _ when isOfMachine && Origins.IsUsers(entry.Method.DeclaringType) =>
                    throw new NotSupportedException($"it uses {field?.Name}, which .NET asks of the machine"),
                // Every launch is a new thread to .NET's caches.
                not null when each.Owner != typeof(KernelCulture) && field.IsDefined(typeof(ThreadStaticAttribute)) =>
                    (FreshKind.Zeros, each.Layout.DeviceSize),
                _ => null,
            };
            if (kind is { } given) fresh[each.Offset] = given;
            else stored.Add(each);
        }
        return stored;
    }

    static bool Writes(Entry entry, List<KernelStatic> stored) =>
        stored.Exists(each => each.Direction.Has(Direction.Written)) || KernelOf(entry).Uses.Locked.Count > 0;

    void Save(string path, Entry[] entries, Entry[] others)
    {
        Dictionary<Entry, List<KernelStatic>> stored = entries.ToDictionary(entry => entry, ListStored);
        // A kernel that writes may also make one of the statics that it reads lead to what it writes.
        HashSet<int> changing = [.. stored.Where(each => Writes(each.Key, each.Value))
            .SelectMany(each => each.Value).Select(each => each.Index)];
        foreach (KernelStatic field in stored.Values.SelectMany(each => each).DistinctBy(each => each.Index))
            Add(field, changing.Contains(field.Index) ? Direction.Written : Direction.None);
        foreach (Kernel kernel in entries.Select(KernelOf))
        {
            foreach (TypeAnswers table in kernel.TypeTables) table.AddTo(graph, 0);
            foreach (KernelFunctionPointer pointer in kernel.FunctionPointers)
                *(long*)(graph.Image.Start + pointer.Offset) = pointer.Difference;
        }
        Complete();

        bool areEntangled = AreEntangled();
        var uses = new Use[satellite.Manifest->EntryPointCount];
        foreach (Entry entry in others) uses[entry.Index] = entry.Listed->StaticCount > 0 ? Use.Used : 0;
        foreach (var (entry, fields) in stored)
        {
            uses[entry.Index] = Use.Used | (Writes(entry, fields) ? Use.Written | Use.MayChange : 0)
                | (areEntangled || fields.Exists(each => changing.Contains(each.Index)) ? Use.MayChange : 0)
                | (fields.Count < KernelOf(entry).Statics.Length ? Use.Fresh : 0);
        }
        WriteFile(path, uses);
    }

    /// <summary>Whether a static that no kernel changes leads to something that one may change.</summary>
    bool AreEntangled()
    {
        Run[] runs = [.. graph.Runs.Take(graph.RunCount).Where(run => run.From == 0).OrderBy(run => run.Start)];
        long[] starts = Array.ConvertAll(runs, run => run.Start);
        return graph.WrittenEnd > 0 && graph.Links.Take(graph.LinkCount).Any(link =>
            !MayChange(link.Place) && MayChange(link.Delta) && graph.FindSent(link.Delta) is not (string or Array { Length: 0 }));

        bool MayChange(long offset) =>
            Array.BinarySearch(starts, offset) is var at && runs[at >= 0 ? at : ~at - 1].First < graph.WrittenEnd;
    }

    List<(long Offset, int Type)> ListRoots()
    {
        List<(long, int)> roots = [];
        foreach (Run run in graph.Runs.Take(graph.RunCount).Where(run => run.From == 0 && run.First < graph.WrittenEnd))
        {
            for (int number = run.First; number < run.End; number++)
            {
                Item item = graph.Items[number];
                foreach (Step step in item.Layout.References.Where(step => step.Written))
                {
                    for (long index = 0; index < item.Count; index++)
                        roots.Add((item.Offset + index * item.Layout.DeviceSize + step.Device, step.Type!.Id));
                }
            }
        }
        return roots;
    }

    void WriteFile(string path, Use[] uses)
    {
        List<(long Offset, int Type)> roots = ListRoots();
        // Kernels that share a table of types have each linked it.
        long[] links = [.. graph.Links.Take(graph.LinkCount).Select(link => link.Place).Distinct()];
        long size = graph.Image.Append(0, sizeof(long));
        using var file = new BinaryWriter(File.Create(path));
        file.Write("HybStat1"u8);
        IEnumerable<long> numbers = new long[] { fresh.Count, roots.Count, links.Length, size }
            .Concat(uses.Select(use => (long)use))
            .Concat(fresh.SelectMany(each => new[] { (long)each.Value.Kind, each.Key, each.Value.Operand }))
            .Concat(roots.SelectMany(root => new[] { root.Offset, root.Type }))
            .Concat(links);
        foreach (long number in numbers) file.Write(number);
        file.Write(new ReadOnlySpan<byte>(graph.Image.Start, (int)size));
        file.Write(file.BaseStream.Position + sizeof(long));
    }
}
