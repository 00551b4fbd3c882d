using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>One call of a method of <see cref="HybPrimitives"/>: its launches and its temporary arrays.</summary>
internal sealed partial class PrimitiveCall
{
    // Allocating on a GPU takes longer than a reduction does, so a runner keeps arrays up to this size for later calls.
    const long MostKeptBytes = 64 << 20;

    readonly record struct Kind(int Device, Type Element, long Count);

    sealed record Launcher(int Blocks, int Threads, Delegate Launch);

    static readonly ConditionalWeakTable<HybRunner, ConcurrentDictionary<Kind, ConcurrentBag<IDisposable>>> Spares = [];

    // Binding takes longer than a launch. Each kernel keeps the launcher of its last shape.
    static readonly ConditionalWeakTable<HybRunner, ConcurrentDictionary<Delegate, Launcher>> Launchers = [];

    readonly HybRunner runner;
    readonly List<(IDisposable Array, ConcurrentBag<IDisposable>? Home)> borrowed = [];

    internal PrimitiveCall(HybRunner runner, bool returnsValue = false)
    {
        ArgumentNullException.ThrowIfNull(runner);
        runner.ThrowIfDisposed();
        if (returnsValue && HybRecording.InProgress is not null)
            throw new NotSupportedException("A primitive that returns its result cannot be recorded. " +
                "Call the overload that leaves it in a resident array.");
        this.runner = runner;
    }

    internal static void FreeSpares(HybRunner runner)
    {
        KeptFftTables.Clear();
        if (runner.Flavor == Flavors.Cuda) NativeLibraries.hyb_library_trim();
        Launchers.Remove(runner);
        if (!Spares.TryGetValue(runner, out var homes) || !Spares.Remove(runner)) return;
        foreach (ConcurrentBag<IDisposable> home in homes.Values)
        {
            while (home.TryTake(out IDisposable? array)) array.Dispose();
        }
    }

    internal bool IsOnGpu => runner.Flavor == Flavors.Cuda;

    /// <summary>The start of a resident array, with any contents, until the call finishes.</summary>
    internal unsafe Elements<T> Borrow<T>(long count) where T : unmanaged
    {
        long rounded = (long)BitOperations.RoundUpToPowerOf2((ulong)count);
        ConcurrentBag<IDisposable>? home = rounded * sizeof(T) > MostKeptBytes
            ? null
            : Spares.GetOrCreateValue(runner).GetOrAdd(new Kind(runner.Device, typeof(T), rounded), _ => []);
        if (home is null || !home.TryTake(out IDisposable? array))
            array = new ResidentArrayGeneric<T>(home is null ? count : rounded);
        borrowed.Add((array, home));
        return ((Elements<T>)(ResidentArrayGeneric<T>)array).Take(count);
    }

    /// <summary>Without a shape, the runtime chooses one.</summary>
    internal TDelegate Bind<TDelegate>(TDelegate kernel, int blocks = 0, int threads = 0) where TDelegate : Delegate
    {
        var known = Launchers.GetValue(runner, _ => new());
        if (!known.TryGetValue(kernel, out Launcher? last) || last.Blocks != blocks || last.Threads != threads)
        {
            last = new(blocks, threads, BindAnew(kernel, blocks, threads));
            if (!runner.BorrowsKernels) known[kernel] = last;
        }
        return (TDelegate)last.Launch;
    }

    Delegate BindAnew(Delegate kernel, int blocks, int threads)
    {
        try
        {
            return blocks == 0
                ? BoundKernel.Create(runner, kernel, default(LaunchSettings))
                : runner.Bind(kernel, blocks, threads);
        }
        catch (EntryPointNotFoundException missing)
        {
            throw new EntryPointNotFoundException(
                $"{runner.Satellite!.Path} lacks the kernels of this primitive for " +
                $"{kernel.Method.GetGenericArguments().FirstOrDefault()}. The build compiles those that the " +
                "program's C# calls, but does not see calls through `dynamic` or reflection.", missing);
        }
    }

    /// <summary>
    /// Has CUB do the whole call. False, with nothing changed, if the satellite has no routine for these types or the
    /// routine cannot promise our result for this input.
    /// </summary>
    /// <param name="method">The public method. The transcoder's emit/cub.c names the routines in the same way.</param>
    /// <param name="first">The values or keys.</param>
    /// <param name="second">The results or items, if any.</param>
    /// <param name="total">The result of a reduction.</param>
    internal unsafe bool TryCub<T, TSecond, TTotal>(string method, Elements<T> first, Elements<TSecond>? second,
        out TTotal total) where T : unmanaged where TSecond : unmanaged where TTotal : unmanaged
    {
        total = default;
        if (runner.Satellite is not { IsGpu: true } satellite || !typeof(T).IsPrimitive
            || HybRecording.InProgress is not null) return false;
        bool isSort = method == nameof(HybPrimitives.Sort);
        string name = $"{method}_{typeof(T).Name}{(isSort && second is not null ? $"_{sizeof(TSecond)}" : "")}";
        ResidentPart<TSecond> other = second.GetValueOrDefault().Part;
        HybBuffer* arrays = stackalloc[] { BufferOf(first.Part.Array, isSort), BufferOf(other.Array, isWritten: true) };
        long* offsets = stackalloc[] { first.Part.Offset * sizeof(T), other.Offset * sizeof(TSecond) };
        TTotal* result = stackalloc TTotal[] { default };
        int* isDone = stackalloc int[1];
        using DeviceScope scope = runner.EnterDevice();
        Telemetry.TryRoutine($"CUB {name}", () =>
        {
            NativeRuntime.Check(NativeRuntime.hyb_run_cub(
                satellite.Handle, name, arrays, offsets, first.Count, result, runner.Settings.Stream, isDone));
            return *isDone != 0;
        });
        GC.KeepAlive(first.Part.Array);
        GC.KeepAlive(other.Array);
        Faults.ThrowIfDeferred();
        total = *result;
        return *isDone != 0;
    }

    static unsafe HybBuffer BufferOf(IResidentOwner? array, bool isWritten) => array is null
        ? default
        : new HybBuffer { Resident = array.Memory.Native, Flags = isWritten ? HybBufferFlags.Written : 0 };

    /// <summary>Waits for the launches. A call that throws leaves its arrays to the collector instead.</summary>
    internal void Finish()
    {
        if (HybRecording.InProgress is { } recording)
        {
            foreach (var (array, _) in borrowed) recording.Own(array);
            return;
        }
        using DeviceScope scope = runner.EnterDevice();
        if (IsOnGpu && runner.Settings.Stream != 0 && cuda.StreamSynchronize(runner.Stream) is var status and not 0)
            throw new InvalidOperationException($"CUDA failed: {cuda.GetErrorString(status)}.");
        foreach (var (array, home) in borrowed)
        {
            if (home is null) array.Dispose();
            else home.Add(array);
        }
    }
}
