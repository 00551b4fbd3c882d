using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Prints lines that are the same in a direct call and on every flavor, for <c>hyb trace-diff</c> to compare. The build
/// decides which calls print, and one that does not print does not evaluate its message.
/// </summary>
public static class KernelTrace
{
    // The build defines it when it has a trace level. Without it the C# compiler leaves no sign of a call.
    const string Symbol = "HYBRIDIZER_TRACE";

    /// <summary>Prints a line under the index of the parallel loop, or else under the thread's global id.</summary>
    /// <param name="level">From 0, the most important, to 3.</param>
    /// <param name="mask">The components that the line is about, a bit for each.</param>
    /// <param name="message">An interpolated string, which is formatted in the invariant culture.</param>
    /// <param name="file">The compiler gives it.</param>
    /// <param name="line">The compiler gives it.</param>
    [Conditional(Symbol)]
    public static void Write(int level, uint mask,
        [InterpolatedStringHandlerArgument(nameof(level), nameof(mask))] KernelTraceMessage message,
        [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
        Print(Iteration.Id, message, file, line);

    /// <summary>Prints a line under an id of your choice, such as the index of a grid-stride loop.</summary>
    /// <param name="level">From 0, the most important, to 3.</param>
    /// <param name="mask">The components that the line is about, a bit for each.</param>
    /// <param name="id">Stands for the thread's own, in the line and for the build's range of ids.</param>
    /// <param name="message">An interpolated string, which is formatted in the invariant culture.</param>
    /// <param name="file">The compiler gives it.</param>
    /// <param name="line">The compiler gives it.</param>
    [Conditional(Symbol)]
    public static void Write(int level, uint mask, long id,
        [InterpolatedStringHandlerArgument(nameof(level), nameof(mask), nameof(id))] KernelTraceMessage message,
        [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
        Print(id, message, file, line);

    static void Print(long id, KernelTraceMessage message, string file, int line)
    {
        if (message.Text is { } text) Console.Out.Write(KernelOutput.TraceLine(id, file, line, text));
    }
}
