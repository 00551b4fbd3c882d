using System;
using System.Collections.Generic;
using System.Reflection;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Recognises the code that a coverage tool inserts, such as <c>Tracker.RecordHit(7)</c> or <c>Tracker.Hits[7]++</c>.
/// A probe is a straight run of instructions that leaves the stack as it was. It works only on constants and on static
/// members that no translated method names, so it sees no value of a kernel's, and changes none.
/// </summary>
/// <param name="translated">The static members that translated methods name; see Spelling.MemberName.</param>
internal sealed class CoverageProbes(HashSet<string> translated)
{
    const int MostInstructions = 16;

    readonly Dictionary<MethodBase, bool> harmless = [];

    /// <summary>The offset after the probe that starts here; null if none does.</summary>
    internal int? FindEnd(MethodCode code, int offset)
    {
        int depth = 0;
        bool hasTracker = false;
        for (int count = 0; count < MostInstructions && offset < code.Size; count++)
        {
            IlInstruction instruction = code.At(offset);
            if (StackUse(code, instruction, ref hasTracker) is not var (pops, pushes) || pops > depth) return null;
            depth += pushes - pops;
            offset = instruction.Next;
            if (depth == 0) return hasTracker ? offset : null;
        }
        return null;
    }

    /// <summary>Null for an instruction that no probe has.</summary>
    (int Pops, int Pushes)? StackUse(MethodCode code, IlInstruction instruction, ref bool hasTracker)
    {
        string stem = instruction.Mnemonic.Split('.')[0];
        if (stem is "call" or "ldsfld" or "ldsflda" or "stsfld")
        {
            MemberInfo member = code.MemberOf(instruction);
            if (member.DeclaringType != typeof(Interlocked))
            {
                if (!IsOfTracker(member)) return null;
                hasTracker = true;
            }
            if (member is MethodInfo method)
                return (method.GetParameters().Length, method.ReturnType == typeof(void) ? 0 : 1);
        }
        return stem switch
        {
            "ldc" or "ldstr" or "ldnull" or "ldsfld" or "ldsflda" => (0, 1),
            "pop" or "stsfld" => (1, 0),
            "conv" or "ldind" => (1, 1),
            "dup" => (1, 2),
            "stind" => (2, 0),
            "add" or "mul" or "ldelem" or "ldelema" => (2, 1),
            "stelem" => (3, 0),
            _ => null,
        };
    }

    bool IsOfTracker(MemberInfo member)
    {
        if (IsOfLibrary(member) || translated.Contains(Spelling.MemberName(member))) return false;
        if (member is not MethodInfo { IsStatic: true } method) return member is FieldInfo;
        if (!harmless.TryGetValue(method, out bool isHarmless))
            isHarmless = harmless[method] = CanReturn(method) && !NamesTranslatedField(method, []);
        return isHarmless;
    }

    static bool CanReturn(MethodInfo method) => MethodCode.Of(Spelling.DefinitionOf(method)) is not { } code
        || code.All().Exists(instruction => instruction.Mnemonic is "ret");

    // With only constants for arguments, static fields are its one way to a kernel's data.
    bool NamesTranslatedField(MethodBase method, HashSet<MethodBase> visited)
    {
        if (IsOfLibrary(method)) return false;
        method = Spelling.DefinitionOf(method);
        if (!visited.Add(method) || MethodCode.Of(method) is not { } code) return false;
        foreach (IlInstruction instruction in code.All())
        {
            MemberInfo? member = instruction.HasMember ? code.MemberOf(instruction) : null;
            if (member is FieldInfo && !IsOfLibrary(member) && translated.Contains(Spelling.MemberName(member)))
                return true;
            if (member is MethodBase callee && NamesTranslatedField(callee, visited)) return true;
        }
        return false;
    }

    static bool IsOfLibrary(MemberInfo member) => member.Module == typeof(CoverageProbes).Module
        || member.DeclaringType is { IsArray: true }
        || $"{member.DeclaringType?.Namespace}.".StartsWith("System.", StringComparison.Ordinal);
}
