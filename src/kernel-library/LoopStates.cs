using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Hybridizer.KernelLibrary;

/// <summary>What the iterations of a loop share, if its body uses its ParallelLoopState.</summary>
sealed class LoopExit
{
    internal const long Open = long.MaxValue, Stopped = long.MinValue;

    /// <summary>The lowest iteration that has called Break, or one of the constants. Later ones need not run.</summary>
    internal long Last = Open;

    [Native("load_relaxed")] static extern long Peek(ref long word);

    internal bool Skips(long index) => Peek(ref Last) is var last && (index > last || last == Stopped);

    internal ParallelLoopState StateAt(long index) => Unsafe.As<ParallelLoopState>(new LoopState(this, index));

    internal long? LowestBreak => Volatile.Read(ref Last) is var last and not (Open or Stopped) ? last : null;

    internal ParallelLoopResult Result => Primitive.LoopResult(Last == Open, LowestBreak);
}

[ReplacesType("System.Threading.Tasks.ParallelLoopState")]
sealed class LoopState(LoopExit exit, long index)
{
    public bool IsStopped => Volatile.Read(ref exit.Last) == LoopExit.Stopped;

    public bool IsExceptional => HasFaulted();

    public bool ShouldExitCurrentIteration => exit.Skips(index) || IsExceptional;

    public long? LowestBreakIteration => exit.LowestBreak;

    public void Stop()
    {
        long last = Volatile.Read(ref exit.Last);
        if (last == LoopExit.Open) last = Interlocked.CompareExchange(ref exit.Last, LoopExit.Stopped, LoopExit.Open);
        if (last is not (LoopExit.Open or LoopExit.Stopped))
            throw new InvalidOperationException("Stop was called after Break was called.");
    }

    public void Break()
    {
        if (Extremes.Min(ref exit.Last, index) == LoopExit.Stopped)
            throw new InvalidOperationException("Break was called after Stop was called.");
    }

    [Native("launch_has_faulted")] static extern bool HasFaulted();
}
