using System;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Names the lines that this thread traces in a direct call, until it is disposed. As in a kernel, the outermost
/// parallel loop gives the name, and the loops inside it run in order.
/// </summary>
internal sealed class Iteration : IDisposable
{
    // As in the kernel library's Tracing.
    const int BlockShift = 8;

    [ThreadStatic] static Iteration? current;

    readonly Iteration? before = current;
    readonly long? outer;

    /// <param name="outer">What <see cref="Current"/> was where the loop was started.</param>
    /// <param name="index">The loop's own index.</param>
    internal Iteration(long? outer, long index) => (this.outer, Index, current) = (outer, index, this);

    /// <summary>Moving it on is far cheaper than starting another.</summary>
    internal long Index { get; set; }

    /// <summary>Null outside parallel loops.</summary>
    internal static long? Current => current is { } iteration ? iteration.outer ?? iteration.Index : null;

    internal static long Id => Current ?? 0;

    internal static long Block => Id >> BlockShift;

    /// <summary>For a loop that starts now.</summary>
    internal static ParallelOptions Options => new() { MaxDegreeOfParallelism = current is null ? -1 : 1 };

    public void Dispose() => current = before;
}
