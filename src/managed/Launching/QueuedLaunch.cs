using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A launch that a task stands for. A few threads of ours make all of these, each as any other launch is made, and
/// sleep while its kernel runs on a GPU. One launch at a time is admitted, that is, finds out what it reaches and so
/// takes its place among the turns. If it must wait there, it is parked, with no thread, and made again once that is
/// over.
/// </summary>
internal abstract class QueuedLaunch : IWaiter
{
    enum State { New, Running, Parked, Woken, Done }

    // A GPU has so many queues for its streams.
    const int MostThreads = 8;

    // Then a thread ends, so that a plug-in can be unloaded.
    // A thread keeps a plug-in's copy of this library loaded.
    static readonly int IdleMilliseconds = Lifetime.IsCollectible ? 0 : 1000;

    // A parked launch keeps the copy of what it reaches, so past this weight the later ones wait as they are.
    const int MostParked = 4096, LargeWeight = 1024;

    static readonly object Gate = new();
    static readonly Queue<QueuedLaunch> New = [], Woken = [];
    static readonly SemaphoreSlim Work = new(0);
    static QueuedLaunch? admitted;
    static int parkedWeight, threadCount;

    readonly LaunchSettings settings;
    readonly int device;
    readonly ExecutionContext? context = ExecutionContext.Capture();
    CancellationTokenRegistration registration;
    State state;
    bool isWokenEarly;
    int weight;

    protected QueuedLaunch(HybRunner runner, CancellationToken token) =>
        (settings, device) = (runner.Settings with { Token = token, Queued = this }, runner.Device);

    /// <summary>Set by a launch that must wait. It stays as it is, for its place among the turns.</summary>
    internal Launch? Parked { get; set; }

    protected CancellationToken Token => settings.Token;

    static bool HasWork => Woken.Count > 0 || (admitted is null && New.Count > 0 && parkedWeight < MostParked);

    /// <summary>It has its place, so the next launch can look for its own.</summary>
    internal void EndAdmission()
    {
        lock (Gate)
        {
            if (admitted == this) admitted = null;
            Signal();
        }
    }

    public void Wake()
    {
        lock (Gate)
        {
            isWokenEarly = state == State.Running;
            if (state != State.Parked) return;
            state = State.Woken;
            Woken.Enqueue(this);
            Signal();
        }
    }

    protected void Enqueue()
    {
        registration = Token.UnsafeRegister(static self => ((QueuedLaunch)self!).CancelIfWaiting(), this);
        lock (Gate)
        {
            New.Enqueue(this);
            Signal();
        }
    }

    /// <summary>Makes the launch as a caller that waits would.</summary>
    protected abstract void Call();

    protected abstract void Complete(Exception? failure);

    static void Signal()
    {
        if (!HasWork) return;
        for (; threadCount < MostThreads; threadCount++)
            new Thread(Serve) { IsBackground = true, Name = "Hybridizer launch" }.UnsafeStart();
        if (Work.CurrentCount == 0) Work.Release();
    }

    static void Serve()
    {
        while (true)
        {
            if (TryRunNext() || Work.Wait(IdleMilliseconds)) continue;
            lock (Gate)
            {
                if (HasWork) continue;
                threadCount--;
                return;
            }
        }
    }

    // A method of its own, so that an idle thread keeps no launch alive.
    static bool TryRunNext()
    {
        QueuedLaunch next;
        lock (Gate)
        {
            if (!HasWork) return false;
            next = (Woken.Count > 0 ? Woken : New).Dequeue();
            if (next.state == State.Done) return true;
            if (next.state == State.New) admitted = next;
            (next.state, next.isWokenEarly) = (State.Running, false);
            next.SetWeight(0);
            Signal();
        }
        if (next.context is null) next.Run();
        else ExecutionContext.Run(next.context, static self => ((QueuedLaunch)self!).Run(), next);
        return true;
    }

    void SetWeight(int value) => (parkedWeight, weight) = (parkedWeight + value - weight, value);

    void Run()
    {
        Exception? failure = null;
        try
        {
            using var scope = new DeviceScope(device);
            using (Launch.Give(settings)) Call();
        }
        catch (Exception error)
        {
            failure = error;
        }
        bool waits = failure is null && Parked is not null;
        lock (Gate)
        {
            state = waits ? State.Parked : State.Done;
            if (waits) SetWeight(Parked!.IsLarge ? LargeWeight : 1);
            if (waits && isWokenEarly) Wake();
            EndAdmission();
        }
        if (!waits) Finish(failure);
        else if (Token.IsCancellationRequested) CancelIfWaiting();
    }

    void CancelIfWaiting()
    {
        lock (Gate)
        {
            if (state is State.Running or State.Done) return;
            state = State.Done;
            SetWeight(0);
            Signal();
        }
        Finish(new OperationCanceledException(Token));
    }

    void Finish(Exception? failure)
    {
        registration.Unregister();
        Parked?.Abandon();
        Parked = null;
        Complete(failure);
    }
}

internal sealed class QueuedLaunch<TResult> : QueuedLaunch
{
    readonly TaskCompletionSource<TResult> source = new(TaskCreationOptions.RunContinuationsAsynchronously);
    readonly Func<TResult> call;
    TResult result = default!;

    QueuedLaunch(HybRunner runner, Func<TResult> call, CancellationToken token) : base(runner, token) =>
        this.call = call;

    /// <summary>
    /// <paramref name="call"/> makes one launch, and does nothing else, since it may be called again.
    /// </summary>
    internal static Task<TResult> Start(HybRunner runner, Func<TResult> call, CancellationToken token)
    {
        if (token.IsCancellationRequested) return Task.FromCanceled<TResult>(token);
        var launch = new QueuedLaunch<TResult>(runner, call, token);
        launch.Enqueue();
        return launch.source.Task;
    }

    protected override void Call() => result = call();

    // As with Task.Run, only its own token cancels the task.
    protected override void Complete(Exception? failure)
    {
        if (failure is null) source.SetResult(result);
        else if (failure is OperationCanceledException { CancellationToken: var token } && token == Token
            && token.IsCancellationRequested) source.SetCanceled(token);
        else source.SetException(failure);
    }
}
