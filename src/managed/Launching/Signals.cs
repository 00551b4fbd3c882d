using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Tells a running kernel of cancellations: that of its launch, which stops it, and those of the sources that it
/// reaches, which it polls. A signal is a plain store, since a call of the driver might wait for that very kernel.
/// </summary>
internal sealed unsafe class Signals : IDisposable
{
    // HybSignals.
    const int Stop = 0, AnyCancelled = 1, Thrown = 2, Cancelled = 4, Size = 4096;

    // When each HybStop after the first begins, in milliseconds.
    static readonly int[] Escalation = [4, 12, 20];

    // Pinned memory is slow to allocate.
    static readonly ConcurrentQueue<nint> SpareOnCpu = [], SpareOnGpu = [];

    readonly ConcurrentQueue<nint> spare;
    readonly List<CancellationTokenRegistration> registrations = [];
    readonly List<CancellationToken> polled = [];
    byte* bytes;

    Signals(bool isOnGpu)
    {
        spare = isOnGpu ? SpareOnGpu : SpareOnCpu;
        if (!spare.TryDequeue(out nint memory))
        {
            memory = isOnGpu ? cuda.MallocHost(Size) : (nint)NativeMemory.Alloc(Size);
            NativeMemory.Clear((void*)memory, Size);
        }
        bytes = (byte*)memory;
    }

    /// <summary>For a launch that has its turn. Null if it needs none.</summary>
    internal static Signals? Open(Kernel kernel, Graph graph, CancellationToken token, ref HybLaunch launch)
    {
        HybTraits traits = kernel.Satellite.Manifest->EntryPoints[kernel.Index].Traits;
        bool polls = (traits & HybTraits.PollsTokens) != 0;
        if (!polls && !token.CanBeCanceled) return null;
        var signals = new Signals(kernel.Satellite.IsGpu);
        try
        {
            launch.Signals = signals.bytes;
            if (polls) signals.FindSources(graph);
            signals.registrations.Add(token.UnsafeRegister(static self => ((Signals)self!).BeginToStop(), signals));
            return signals;
        }
        catch
        {
            signals.Dispose();
            throw;
        }
    }

    /// <summary>What <c>ThrowIfCancellationRequested</c> throws in a kernel lacks its token.</summary>
    internal Exception AddToken(Exception exception) =>
        exception.GetType() == typeof(OperationCanceledException) && *(ushort*)(bytes + Thrown) is var number and > 0
            ? new OperationCanceledException(exception.Message, polled[number - 1])
            : exception;

    public void Dispose()
    {
        foreach (CancellationTokenRegistration registration in registrations) registration.Unregister();
        lock (registrations)
        {
            NativeMemory.Clear(bytes, (nuint)(Cancelled + polled.Count));
            spare.Enqueue((nint)bytes);
            bytes = null;
        }
    }

    /// <summary>False once the launch has ended.</summary>
    bool Raise(int place, int value)
    {
        lock (registrations)
        {
            if (bytes is not null) Volatile.Write(ref bytes[place], (byte)value);
            return bytes is not null;
        }
    }

    // A timer would need a thread of the pool, and those may all be waiting for launches.
    void BeginToStop()
    {
        long start = Stopwatch.GetTimestamp();
        if (Raise(Stop, 1)) new Thread(() => Escalate(start)) { IsBackground = true }.UnsafeStart();
    }

    void Escalate(long start)
    {
        for (int step = 0; step < Escalation.Length; step++)
        {
            Thread.Sleep(Math.Max(Escalation[step] - (int)Stopwatch.GetElapsedTime(start).TotalMilliseconds, 0));
            if (!Raise(Stop, step + 2)) return;
        }
    }

    void FindSources(Graph graph)
    {
        foreach (ref readonly Run run in graph.Runs.AsSpan(0, graph.RunCount))
        {
            for (int number = run.First; number < run.End && run.From == 0; number++)
            {
                if (graph.Items[number] is { Kind: ItemKind.Object, Owner: CancellationTokenSource source } item)
                    AddSource(graph, item, source);
            }
        }
    }

    // See the kernel library's TokenSources.
    void AddSource(Graph graph, in Item item, CancellationTokenSource source)
    {
        foreach (Step step in item.Layout.Steps)
        {
            var state = (int*)(graph.Image.Start + item.Offset + step.Device);
            if (step.Field != "_state") continue;
            int place = Cancelled + polled.Count;
            if (place == Size)
                throw graph.Refusal($"a kernel can poll at most {polled.Count} sources", "its cancellation tokens");
            *state = ~(2 * polled.Count + (source.IsCancellationRequested ? 1 : 0));
            polled.Add(TokenOf(source));
            registrations.Add(polled[^1].UnsafeRegister(_ =>
            {
                Raise(place, 1);
                Raise(AnyCancelled, 1);
            }, null));
        }
    }

    // The property throws once the source is disposed, though its tokens still serve.
    [UnsafeAccessor(UnsafeAccessorKind.Constructor)]
    static extern CancellationToken TokenOf(CancellationTokenSource source);
}
