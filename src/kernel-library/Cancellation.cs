using System.Threading;

#pragma warning disable CS0649 // the members of a mirror are .NET's

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A kernel has a copy of the source. If that was not yet cancelled, the host gives it a number among the launch's
/// signals, and sets the signal when it is: see hybridizer/stopping.h.
/// </summary>
[Replaces("System.Threading.CancellationTokenSource")]
static class TokenSources
{
    public static bool get_IsCancellationRequested(DotnetTokenSource self) =>
        self._state is var state && state < 0 ? IsCancelled(~state) : state != 0;

    [Native("is_cancelled")] static extern bool IsCancelled(int number);
}

[Mirrors("System.Threading.CancellationTokenSource")]
sealed class DotnetTokenSource
{
    internal int _state;
}

/// <summary>What a loop's options say: how many iterations may run at once, and when no more are to start.</summary>
readonly record struct LoopLimits(int Workers, CancellationToken Token)
{
    public static implicit operator LoopLimits(int workers) => new(workers, default);
}
