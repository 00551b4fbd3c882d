using System;
using System.ComponentModel;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Text;

// Only the compiler calls these members.
#pragma warning disable CS1591

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The message of a <see cref="KernelTrace"/> call, which the compiler builds. Kernels use its twin in the kernel
/// library.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
[InterpolatedStringHandler]
public readonly ref struct KernelTraceMessage
{
    readonly StringBuilder? text;

    public KernelTraceMessage(int literalLength, int formattedCount, int level, uint mask, out bool isOn)
        : this(literalLength, formattedCount, level, mask, Iteration.Id, out isOn) { }

    public KernelTraceMessage(int literalLength, int formattedCount, int level, uint mask, long id, out bool isOn)
    {
        isOn = TraceGate.Admits(level, mask, id, Iteration.Block);
        text = isOn ? new StringBuilder() : null;
    }

    /// <summary>Null if the call is off.</summary>
    internal string? Text => text?.ToString();

    public void AppendLiteral(string value) => text!.Append(value);

    public void AppendFormatted(string? value, int alignment = 0, string? format = null) =>
        text!.Append(KernelOutput.Align(value ?? "", alignment));

    public void AppendFormatted(scoped ReadOnlySpan<char> value, int alignment = 0, string? format = null) =>
        AppendFormatted(value.ToString(), alignment);

    public void AppendFormatted<T>(T value, int alignment = 0, string? format = null)
    {
        using var scope = new InvariantScope();
        AppendFormatted(KernelOutput.Format(value, format), alignment);
    }
}
