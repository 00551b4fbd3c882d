using System;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Launches a lambda, or any other method, as a kernel. The build finds it by following the delegate to these calls, so
/// it needs no attribute. What it captures crosses as fields do.
/// </summary>
public static partial class InlineKernels
{
    /// <summary>Launches a parallel loop that calls <paramref name="body"/> for each index of the range.</summary>
    public static void For(this HybRunner runner, int fromInclusive, int toExclusive, Action<int> body) =>
        runner.FindLauncher<Action<int, int, Action<int>>>(Drivers.For, body)(fromInclusive, toExclusive, body);

    /// <inheritdoc cref="For(HybRunner, int, int, Action{int})"/>
    public static void For(this HybRunner runner, long fromInclusive, long toExclusive, Action<long> body) =>
        runner.FindLauncher<Action<long, long, Action<long>>>(Drivers.For, body)(fromInclusive, toExclusive, body);

    /// <summary>
    /// Launches a parallel loop that calls <c>body(row, column)</c> for each pair. Upper bounds are exclusive, and
    /// neighbouring threads take neighbouring columns.
    /// </summary>
    public static void For(this HybRunner runner, int fromRow, int toRow, int fromColumn, int toColumn,
        Action<int, int> body) =>
        runner.FindLauncher<Action<int, int, int, int, Action<int, int>>>(Drivers.For, body)(
            fromRow, toRow, fromColumn, toColumn, body);

    /// <summary>
    /// Launches <paramref name="body"/> as an entry point is launched. Its parallel loops use all threads.
    /// </summary>
    public static void Run(this HybRunner runner, Action body) =>
        runner.FindLauncher<Action<Action>>(Drivers.Run, body)(body);

    /// <summary>Launches <paramref name="body"/> as an entry point is launched, and returns its result.</summary>
    public static TResult Run<TResult>(this HybRunner runner, Func<TResult> body) =>
        runner.FindLauncher<Func<Func<TResult>, TResult>>(Drivers.Run, body)(body);

    /// <summary>
    /// Launches <c>() => Parallel.For(...)</c> without its result, for which the loop's threads would have to meet. To
    /// get that, call <c>Run&lt;ParallelLoopResult&gt;</c>.
    /// </summary>
    public static void Run(this HybRunner runner, Func<ParallelLoopResult> body) =>
        runner.FindLauncher<Action<Func<ParallelLoopResult>>>(Drivers.Run, body)(body);

    /// <summary>What each kind of launch means in .NET. A launch takes the same arguments.</summary>
    internal static class Drivers
    {
        internal static void For(int from, int to, Action<int> body) => Parallel.For(from, to, body);

        internal static void For(long from, long to, Action<long> body) => Parallel.For(from, to, body);

        internal static void For(int fromRow, int toRow, int fromColumn, int toColumn, Action<int, int> body) =>
            Parallel2D.For(fromRow, toRow, fromColumn, toColumn, (column, row) => body(row, column));

        internal static void Run(Action body) => body();

        internal static TResult Run<TResult>(Func<TResult> body) => body();

        internal static void Run(Func<ParallelLoopResult> body) => body();
    }
}
