using System;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

/// <summary>What the transcoder calls for <see cref="KernelTrace"/>: see its import/tracing.c.</summary>
static class Tracing
{
    // As in the managed library's Iteration.
    const int BlockShift = 8;

    /// <summary>Small enough to be inlined, so that a call that is off leaves nothing.</summary>
    internal static void PrintIf(bool isOn, long id, TraceMessage message, string file, int line)
    {
        if (isOn) Print(id, message.Written, file, line);
    }

    static void Print(long id, string? message, string file, int line) =>
        Output.Trace(Text.TraceLine(id, file, line, message));

    /// <summary>Row by row through the whole grid, so that it does not matter how that is cut into blocks.</summary>
    internal static long ThreadId()
    {
        long x = (long)blockIdx.x * blockDim.x + threadIdx.x, width = (long)gridDim.x * blockDim.x;
        long y = (long)blockIdx.y * blockDim.y + threadIdx.y, height = (long)gridDim.y * blockDim.y;
        long z = (long)blockIdx.z * blockDim.z + threadIdx.z;
        return (z * height + y) * width + x;
    }

    internal static long ThreadBlock() => ((long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;

    internal static long IterationId(int i, int j, int fromI, int toI) => j * ((long)toI - fromI) + i;

    internal static long IterationBlock(long id) => id >> BlockShift;
}

// Once the log is full, messages are not built: a thread would fill its heap with them.
[ReplacesType("Hybridizer.Runtime.CUDAImports.KernelTraceMessage")]
struct TraceMessage
{
    internal string? Written;

    [Expanded]
    public extern TraceMessage(int literalLength, int formattedCount, int level, uint mask, out bool isOn);
    [Expanded]
    public extern TraceMessage(int literalLength, int formattedCount, int level, uint mask, long id, out bool isOn);

    public void AppendLiteral(string value) => AppendFormatted(value, 0, null);

    public void AppendFormatted(string? value, int alignment, string? format)
    {
        if (Output.HasRoom()) Written = Text.Join(Written, Text.Align(value, alignment));
    }

    public void AppendFormatted(ReadOnlySpan<char> value, int alignment, string? format)
    {
        if (Output.HasRoom()) AppendFormatted(Text.FromCharacters(value), alignment, null);
    }

    public void AppendFormatted<T>(T value, int alignment, string? format)
    {
        if (Output.HasRoom()) AppendFormatted(Text.Invariant(Holes.FromItem(value, format, null)), alignment, null);
    }
}
