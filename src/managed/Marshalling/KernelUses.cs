using System;
using System.Collections.Generic;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// What one kernel may read and assign in the host's data, where layouts speak for all of a satellite's.
/// </summary>
internal sealed class KernelUses
{
    // As in HybEntryPoint.uses.
    const string Assigns = "=", Numbers = "[]", References = "[*]", LockMark = "#";

    /// <summary>Stands for the upload of a kept graph.</summary>
    internal static readonly KernelUses ReadsAll = new("");

    readonly HashSet<string> read = [], written = [];

    /// <summary>
    /// A span of references can be cleared or copied as mere bytes, which the manifest takes for numbers.
    /// </summary>
    internal KernelUses(string listed, bool writesViewOfReferences = false)
    {
        if (writesViewOfReferences) written.Add(References);
        foreach (string use in listed.Split(' ', StringSplitOptions.RemoveEmptyEntries))
        {
            if (use.StartsWith(LockMark, StringComparison.Ordinal)) Locked.Add(use[LockMark.Length..]);
            bool isWrite = use.StartsWith(Assigns, StringComparison.Ordinal);
            (isWrite ? written : read).Add(isWrite ? use[Assigns.Length..] : use);
        }
    }

    /// <summary>The names of the types whose objects it may lock, and "" if it asks whether it holds one.</summary>
    internal HashSet<string> Locked { get; } = [];

    /// <summary>Whether it may store there what it allocates.</summary>
    internal bool LeavesObjects { get; init; }

    /// <summary>Elements and boxed values always count.</summary>
    internal bool Touches(in Step step) =>
        step.Field is null or Step.Boxed || this == ReadsAll
            || read.Contains(step.Field) || written.Contains(step.Field);

    internal bool Writes(in Step step) => step.Written && step.Field switch
    {
        null => written.Contains(References) || (step.Kind == StepKind.Bytes && written.Contains(Numbers)),
        Step.Boxed => this != ReadsAll,
        _ => written.Contains(step.Field),
    };
}
