using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Threading;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.HostData;

/// <summary>
/// Runs the initialisers that kernels need, where that gives what running them at their first use would. It refuses the
/// kernels that need any other.
/// </summary>
sealed class Initialisers(Entry[] entries, int seconds)
{
    const int StackBytes = 256 << 20;

    const string WayOut = "Compute the values from constants, or pass them as a parameter";

    readonly Dictionary<Type, InitialiserScan> scans = [];
    readonly Dictionary<Type, string?> refusals = [];

    // Others might wait for it as long.
    string? stillRunning;

    internal void RunAll()
    {
        foreach (Entry entry in entries)
        {
            entry.NeedsValues |= entry.Classes.Any(type => ScanOf(type).Borrowed.Keys.Any(IsUsed));
            foreach (FieldInfo field in entry.Fields.Keys) entry.Refusal ??= RefusalOf(field, entry);
            foreach (Type type in entry.NeedsValues ? entry.Classes : []) entry.Refusal ??= Run(type);
        }
    }

    static string? RefusalOf(FieldInfo field, Entry entry) =>
        Origins.IsUsers(field.DeclaringType) && field.IsDefined(typeof(ThreadStaticAttribute))
            ? $"it uses {field.DeclaringType}.{field.Name}, which is [ThreadStatic], and only .NET's threads have " +
                $"those. At {entry.Line}"
            : null;

    bool IsUsed(FieldInfo field) => entries.Any(entry => entry.Fields.ContainsKey(field));

    InitialiserScan ScanOf(Type type) => scans.TryGetValue(type, out InitialiserScan? scan)
        ? scan
        : scans[type] = new InitialiserScan(type);

    string? Run(Type type)
    {
        if (!refusals.TryAdd(type, null)) return refusals[type];
        return refusals[type] = Origins.IsUsers(type) && FindProblem(type) is { } problem
            ? $"the build must run the static initialiser of {type}, which {problem}"
            : null;
    }

    string? FindProblem(Type type)
    {
        InitialiserScan scan = ScanOf(type);
        if (scan.Objection is { } objection) return $"{objection}. {WayOut}";
        FieldInfo[] shared = [.. scan.Borrowed.Keys.Where(field => field.DeclaringType != type && IsUsed(field))];
        foreach (FieldInfo field in shared)
        {
            if (entries.Any(entry => entry.Fields.GetValueOrDefault(field)))
                return $"uses {Place(field)}. Kernels change that, so it would matter when it runs. {WayOut}";
            if (Run(field.DeclaringType!) is { } refusal) return $"uses {Place(field)}, and {refusal}";
        }
        ulong[] before = Array.ConvertAll(shared, Digest);
        if (Execute(type) is { } failure) return failure;
        if (shared.Where((field, index) => Digest(field) != before[index]).FirstOrDefault() is not { } changed)
            return null;
        string problem = $"changes {Place(changed)}, so it would matter when it runs. Let each class fill its own statics";
        foreach (Entry entry in entries.Where(entry => entry.Fields.ContainsKey(changed)))
            entry.Refusal ??= $"the static initialiser of {type} {problem}";
        return problem;

        string Place(FieldInfo field) => $"{field.DeclaringType}.{field.Name} at " +
            Origins.LineOf(scan.Borrowed[field].Method, scan.Borrowed[field].Offset);
    }

    ulong Digest(FieldInfo field) => StaticValues.Digest(entries.First(entry => entry.Fields.ContainsKey(field)), field);

    string? Execute(Type type)
    {
        if (stillRunning is not null) return $"may wait for {stillRunning}";
        string line = type.TypeInitializer is { } initialiser ? Origins.LineOf(initialiser, 0) : type.ToString();
        // For hyb to show if the process dies.
        Console.WriteLine($"the build was running the static initialiser of {type}, at {line}");
        Exception? thrown = null;
        var thread = new Thread(() => thrown = Faults.Initialise(type), StackBytes) { IsBackground = true };
        thread.Start();
        if (!thread.Join(TimeSpan.FromSeconds(seconds)))
        {
            string problem = $"has not ended after {seconds} s, at {line}. HYBRIDIZER_INITIALISER_SECONDS allows more";
            stillRunning = $"that of {type}, which {problem}";
            return problem;
        }
        if (thrown is null) return null;
        while (thrown is TypeInitializationException or AggregateException && thrown.InnerException is { } cause)
            thrown = cause;
        StackFrame? frame = Array.Find(new StackTrace(thrown).GetFrames(),
            each => Origins.IsUsers(each.GetMethod()?.DeclaringType));
        if (frame is not null) line = Origins.LineOf(frame.GetMethod()!, frame.GetILOffset());
        return $"throws {thrown.GetType()} at {line}: {thrown.Message}";
    }
}
