using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Refuses a kernel unless the methods and types that it was translated from are the same in this process. Those of an
/// assembly that is the very file that was translated, and cannot be edited, need no look.
/// </summary>
internal sealed unsafe class StaleCheck(HybManifest* manifest, RunningAssemblies assemblies, string path)
{
    readonly object gate = new();

    // Each holds 1 + the generation of Hot Reload in which it last passed.
    readonly int[] kernelsPassed = new int[manifest->EntryPointCount];
    readonly int[] targetsPassed = new int[manifest->DelegateTargetCount];
    readonly int[] methodsPassed = new int[manifest->DefinitionCount];

    CoverageProbes? probes;

    /// <param name="index">Of the entry point.</param>
    /// <param name="hasKeptData">Whether it may find delegates that were sent to the device before this launch.</param>
    /// <exception cref="ApplicationException">The kernel is stale.</exception>
    internal void RequireKernel(int index, bool hasKeptData)
    {
        HybEntryPoint* entry = manifest->EntryPoints + index;
        Require(ref kernelsPassed[index], entry->Method, entry);
        if (!hasKeptData) return;
        foreach (int target in new ReadOnlySpan<int>(entry->HostTargets, entry->HostTargetCount))
        {
            if (targetsPassed[target] != 0) RequireDelegateTarget(target);
        }
    }

    internal void RequireDelegateTarget(int index) =>
        Require(ref targetsPassed[index], manifest->DelegateTargets[index], entry: null);

    void Require(ref int passed, in HybMethod method, HybEntryPoint* entry)
    {
        int pass = HotReload.Generation + 1;
        if (passed == pass) return;
        foreach (int source in new ReadOnlySpan<int>(method.Sources, method.SourceCount))
        {
            HybDefinition listed = manifest->Definitions[source];
            bool canBeEdited = HotReload.IsPossible && !assemblies.IsLibrary(listed.Assembly);
            if (methodsPassed[source] == pass || (assemblies[listed.Assembly] == Likeness.Same && !canBeEdited))
                continue;
            // Our own methods keep their meaning from one release to the next. Only our kernels may change theirs,
            // together with the host code that launches them.
            if (IsOurs(listed.Type.ToString()) && assemblies.IsLibrary(listed.Assembly)
                && !IsOurs(manifest->Types[method.DeclaringType].Name.ToString())) continue;
            if (FindChange(listed, entry) is { } change)
            {
                string what = entry is null ? "The code of a delegate" : entry->Name.ToString();
                throw new ApplicationException(
                    $"{what} in {path} is stale: {change}. {assemblies.Explain(listed.Assembly)}");
            }
            // Which slots of a type matter depends on the kernel. The sources of a delegate have no types.
            if (!listed.Method.IsNull) methodsPassed[source] = pass;
        }
        passed = pass;
    }

    static bool IsOurs(string type) => type.StartsWith($"{typeof(StaleCheck).Namespace}.", StringComparison.Ordinal);

    string? FindChange(in HybDefinition listed, HybEntryPoint* entry)
    {
        string name = listed.Name.ToString();
        try
        {
            Type type = assemblies.FindType(listed.Type.ToString());
            if (listed.Method.IsNull) return FindChangeInType(type, listed, entry->Slots.ToString());
            if (FindMethod(type, listed) is not { } method) return $"it uses {name}, which is gone";
            return IsAsListed(method, listed) ? null : $"it uses {name}, which has changed";
        }
        // Reflection reports a token that it cannot resolve as a bad argument.
        catch (Exception error) when (error is TypeLoadException or IOException or ArgumentException)
        {
            return $"it uses {name}, which cannot be loaded as it was ({error.Message.TrimEnd('.', '\n')})";
        }
    }

    static MethodBase? FindMethod(Type type, in HybDefinition listed)
    {
        string name = listed.Method.ToString(), stem = Spelling.WithoutMethodNumber(name);
        string signature = listed.Signature.ToString();
        var renumbered = new List<MethodBase>();
        foreach (MemberInfo member in type.GetMembers(Spelling.Declared))
        {
            if (member is not MethodBase method || Spelling.WithoutMethodNumber(method.Name) != stem
                || Spelling.SignatureOf(method) != signature) continue;
            if (method.Name == name) return method;
            renumbered.Add(method);
        }
        return renumbered is [var only] ? only : null;
    }

    bool IsAsListed(MethodBase method, in HybDefinition listed)
    {
        if (MethodCode.Of(method) is not { } code) return false;
        if (assemblies[listed.Assembly] != Likeness.Rewritten) return Fingerprint.Of(code, null) == listed.Fingerprint;
        lock (gate) return Fingerprint.Of(code, probes ??= FindProbes()) == listed.Fingerprint;
    }

    CoverageProbes FindProbes()
    {
        var translated = new HashSet<string>();
        for (int index = 0; index < manifest->StaticMemberCount; index++)
            translated.Add(manifest->StaticMembers[index].ToString());
        return new CoverageProbes(translated);
    }

    static string? FindChangeInType(Type type, in HybDefinition listed, string usedSlots)
    {
        if (Fingerprint.Of(type) != listed.Fingerprint) return $"it uses the type {type}, which has changed";
        var used = new HashSet<string>(usedSlots.Split(' ', StringSplitOptions.RemoveEmptyEntries));
        var unmatched = new List<string>(listed.Signature.ToString().Split(' '));
        foreach (string slot in SlotsOf(type))
        {
            if (!unmatched.Remove(slot) && used.Contains(slot)) return $"{Describe(type, slot)} was added";
        }
        return unmatched.Find(used.Contains) is { } gone ? $"{Describe(type, gone)} is gone" : null;
    }

    static IEnumerable<string> SlotsOf(Type type)
    {
        foreach (MethodInfo method in type.GetMethods(Spelling.Declared))
        {
            if (method.IsVirtual) yield return method.Name[(method.Name.LastIndexOf('.') + 1)..];
        }
        foreach (Type implemented in type.GetInterfaces()) yield return $":{implemented.Name}";
    }

    static string Describe(Type type, string slot) =>
        slot[0] == ':' ? $"the interface {slot[1..]} of {type}" : $"the override {type}.{slot}";
}
