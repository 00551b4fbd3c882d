using System;
using System.Threading;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

// The launches that take a token or give a task. The build tells by the overload which kernels need checks for a stop,
// so no token has a default value.
public static partial class InlineKernels
{
    /// <summary>As <see cref="For(HybRunner, int, int, Action{int})"/>, until the token stops the kernel.</summary>
    public static void For(this HybRunner runner, int fromInclusive, int toExclusive, Action<int> body,
        CancellationToken cancellationToken)
    {
        using (Control(runner, cancellationToken)) runner.For(fromInclusive, toExclusive, body);
    }

    /// <summary>As <see cref="For(HybRunner, int, int, Action{int})"/>, but it returns at once.</summary>
    public static Task ForAsync(this HybRunner runner, int fromInclusive, int toExclusive, Action<int> body) =>
        runner.ForAsync(fromInclusive, toExclusive, body, CancellationToken.None);

    /// <summary>
    /// As <see cref="For(HybRunner, int, int, Action{int})"/>, but it returns at once, and the token stops it.
    /// </summary>
    public static Task ForAsync(this HybRunner runner, int fromInclusive, int toExclusive, Action<int> body,
        CancellationToken cancellationToken) =>
        Start(runner, body, () => runner.For(fromInclusive, toExclusive, body), cancellationToken);

    /// <summary>As <see cref="For(HybRunner, long, long, Action{long})"/>, until the token stops the kernel.</summary>
    public static void For(this HybRunner runner, long fromInclusive, long toExclusive, Action<long> body,
        CancellationToken cancellationToken)
    {
        using (Control(runner, cancellationToken)) runner.For(fromInclusive, toExclusive, body);
    }

    /// <summary>As <see cref="For(HybRunner, long, long, Action{long})"/>, but it returns at once.</summary>
    public static Task ForAsync(this HybRunner runner, long fromInclusive, long toExclusive, Action<long> body) =>
        runner.ForAsync(fromInclusive, toExclusive, body, CancellationToken.None);

    /// <summary>
    /// As <see cref="For(HybRunner, long, long, Action{long})"/>, but it returns at once, and the token stops it.
    /// </summary>
    public static Task ForAsync(this HybRunner runner, long fromInclusive, long toExclusive, Action<long> body,
        CancellationToken cancellationToken) =>
        Start(runner, body, () => runner.For(fromInclusive, toExclusive, body), cancellationToken);

    /// <summary>
    /// As <see cref="For(HybRunner, int, int, int, int, Action{int, int})"/>, until the token stops the kernel.
    /// </summary>
    public static void For(this HybRunner runner, int fromRow, int toRow, int fromColumn, int toColumn,
        Action<int, int> body, CancellationToken cancellationToken)
    {
        using (Control(runner, cancellationToken)) runner.For(fromRow, toRow, fromColumn, toColumn, body);
    }

    /// <summary>
    /// As <see cref="For(HybRunner, int, int, int, int, Action{int, int})"/>, but it returns at once.
    /// </summary>
    public static Task ForAsync(this HybRunner runner, int fromRow, int toRow, int fromColumn, int toColumn,
        Action<int, int> body) =>
        runner.ForAsync(fromRow, toRow, fromColumn, toColumn, body, CancellationToken.None);

    /// <summary>
    /// As <see cref="For(HybRunner, int, int, int, int, Action{int, int})"/>, but it returns at once, and the token
    /// stops it.
    /// </summary>
    public static Task ForAsync(this HybRunner runner, int fromRow, int toRow, int fromColumn, int toColumn,
        Action<int, int> body, CancellationToken cancellationToken) =>
        Start(runner, body, () => runner.For(fromRow, toRow, fromColumn, toColumn, body), cancellationToken);

    /// <summary>As <see cref="Run(HybRunner, Action)"/>, until the token stops the kernel.</summary>
    public static void Run(this HybRunner runner, Action body, CancellationToken cancellationToken)
    {
        using (Control(runner, cancellationToken)) runner.Run(body);
    }

    /// <summary>As <see cref="Run(HybRunner, Action)"/>, but it returns at once.</summary>
    public static Task RunAsync(this HybRunner runner, Action body) =>
        runner.RunAsync(body, CancellationToken.None);

    /// <summary>As <see cref="Run(HybRunner, Action)"/>, but it returns at once, and the token stops it.</summary>
    public static Task RunAsync(this HybRunner runner, Action body, CancellationToken cancellationToken) =>
        Start(runner, body, () => runner.Run(body), cancellationToken);

    /// <summary>As <see cref="Run{TResult}(HybRunner, Func{TResult})"/>, until the token stops the kernel.</summary>
    public static TResult Run<TResult>(this HybRunner runner, Func<TResult> body,
        CancellationToken cancellationToken)
    {
        using (Control(runner, cancellationToken)) return runner.Run<TResult>(body);
    }

    /// <summary>As <see cref="Run{TResult}(HybRunner, Func{TResult})"/>, but it returns at once.</summary>
    public static Task<TResult> RunAsync<TResult>(this HybRunner runner, Func<TResult> body) =>
        runner.RunAsync<TResult>(body, CancellationToken.None);

    /// <summary>
    /// As <see cref="Run{TResult}(HybRunner, Func{TResult})"/>, but it returns at once, and the token stops it.
    /// </summary>
    public static Task<TResult> RunAsync<TResult>(this HybRunner runner, Func<TResult> body,
        CancellationToken cancellationToken) =>
        Start(runner, body, () => runner.Run<TResult>(body), cancellationToken);

    /// <summary>As <see cref="Run(HybRunner, Func{ParallelLoopResult})"/>, until the token stops the kernel.</summary>
    public static void Run(this HybRunner runner, Func<ParallelLoopResult> body,
        CancellationToken cancellationToken)
    {
        using (Control(runner, cancellationToken)) runner.Run(body);
    }

    /// <summary>As <see cref="Run(HybRunner, Func{ParallelLoopResult})"/>, but it returns at once.</summary>
    public static Task RunAsync(this HybRunner runner, Func<ParallelLoopResult> body) =>
        runner.RunAsync(body, CancellationToken.None);

    /// <summary>
    /// As <see cref="Run(HybRunner, Func{ParallelLoopResult})"/>, but it returns at once, and the token stops it.
    /// </summary>
    public static Task RunAsync(this HybRunner runner, Func<ParallelLoopResult> body,
        CancellationToken cancellationToken) =>
        Start(runner, body, () => runner.Run(body), cancellationToken);

    static Launch.GivenSettings Control(HybRunner runner, CancellationToken token)
    {
        if (!token.CanBeCanceled) return default;
        RefuseToRecord("has a token");
        return Launch.Give(runner.Settings with { Token = token });
    }

    static Task Start(HybRunner runner, Delegate body, Action call, CancellationToken token) =>
        Start(runner, body, () =>
        {
            call();
            return default(ValueTuple);
        }, token);

    static Task<TResult> Start<TResult>(HybRunner runner, Delegate body, Func<TResult> call, CancellationToken token)
    {
        ArgumentNullException.ThrowIfNull(body);
        RefuseToRecord("is awaited");
        return QueuedLaunch<TResult>.Start(runner, call, token);
    }

    static void RefuseToRecord(string what)
    {
        if (HybRecording.InProgress is not null)
            throw new NotSupportedException(
                $"A launch that {what} cannot be recorded; call Run or For without a token.");
    }
}
