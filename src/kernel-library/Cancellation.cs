using System.Runtime.CompilerServices;
using System.Threading;

#pragma warning disable CS0626, CS0649 // the members of a mirror are .NET's

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A kernel has a copy of the source, whose state the host has replaced by ~(2 * number + whether it was cancelled).
/// The number is that of the signal which the host sets later: see hybridizer/stopping.h.
/// </summary>
[Replaces("System.Threading.CancellationTokenSource")]
static class TokenSources
{
    public static bool get_IsCancellationRequested(DotnetTokenSource self) =>
        self._state is var state && state < 0 ? (~state & 1) != 0 || IsCancelled(~state >> 1) : state != 0;

    [Native("is_cancelled")] static extern bool IsCancelled(int number);
}

/// <summary>An exception that holds its token would need the heap, so the host puts that in.</summary>
[Replaces("System.Threading.CancellationToken")]
static class Tokens
{
    public static void ThrowIfCancellationRequested(ref CancellationToken self)
    {
        if (!self.IsCancellationRequested) return;
        int state = Unsafe.As<CancellationToken, DotnetToken>(ref self)._source._state;
        // As a condition, since all that only leads to a throw is dropped from a library's code.
        if (state >= 0 || NoteThrown(~state >> 1))
            Unsafe.As<CancellationToken, DotnetToken>(ref self).ThrowOperationCanceledException();
    }

    [Native("note_thrown_token")] static extern bool NoteThrown(int number);
}

[Mirrors("System.Threading.CancellationToken")]
struct DotnetToken
{
    internal DotnetTokenSource _source;

    internal extern void ThrowOperationCanceledException();
}

[Mirrors("System.Threading.CancellationTokenSource")]
sealed class DotnetTokenSource
{
    internal int _state;
}
