using System;
using System.Numerics;
using static Hybridizer.Runtime.CUDAImports.NativeLibraries;

namespace Hybridizer.Runtime.CUDAImports;

internal sealed partial class PrimitiveCall
{
    /// <summary>A matrix with any contents, until the call finishes.</summary>
    internal ResidentView2D<T> Borrow<T>(int rows, int columns) where T : unmanaged =>
        new(Borrow<T>((long)rows * columns).Part.Array, 0, rows, columns, columns);

    /// <summary>As <see cref="Finish"/>, but it waits for a stream only to give back temporary arrays.</summary>
    internal void FinishAsLaunch()
    {
        if (borrowed.Count > 0) Finish();
    }

    /// <summary>
    /// Has cuBLAS or cuFFT do the work, or records that. False, with nothing changed, if there is no library for it.
    /// </summary>
    internal unsafe bool TryLibrary<T, TResult>(HybLibraryCall work, ResidentView2D<T> first, ResidentView2D<T> second,
        ResidentView2D<TResult> result) where T : unmanaged where TResult : unmanaged
    {
        if (!IsOnGpu || ElementOf<T>() is null) return false;
        (work.First, work.Second, work.Result) = (MatrixOf(first), MatrixOf(second), MatrixOf(result));
        HybRecording? recording = HybRecording.InProgress;
        nint stream = runner.Settings.Stream;
        using DeviceScope scope = runner.EnterDevice();
        bool isServed = Telemetry.IsOn && recording is null
            ? RunMeasured(work, stream)
            : Send(work, stream, runs: recording is null);
        if (isServed) recording?.Add(runner, work, first.Array, second.Array, result.Array);
        GC.KeepAlive(first.Array);
        GC.KeepAlive(second.Array);
        GC.KeepAlive(result.Array);
        Faults.ThrowIfDeferred();
        return isServed;
    }

    static bool RunMeasured(HybLibraryCall work, nint stream) =>
        Telemetry.TryRoutine(
            work.Operation == HybLibraryOperation.Product ? "cuBLAS" : "cuFFT", () => Send(work, stream, runs: true));

    static unsafe bool Send(HybLibraryCall work, nint stream, bool runs)
    {
        int isServed;
        NativeRuntime.Check(
            runs ? hyb_library_run(&work, stream, &isServed) : hyb_library_prepare(&work, stream, &isServed));
        return isServed != 0;
    }

    static unsafe HybMatrix MatrixOf<T>(ResidentView2D<T> view) where T : unmanaged => view.Array is IResidentOwner array
        ? new HybMatrix
        {
            Resident = array.Memory.Native,
            Offset = view.Offset * sizeof(T),
            Element = ElementOf<T>()!.Value,
            Rows = view.Rows,
            Columns = view.Columns,
            RowStride = view.RowStride,
        }
        : default;

    static HybElement? ElementOf<T>() =>
        typeof(T) == typeof(Half) ? HybElement.Half
        : typeof(T) == typeof(BFloat16) ? HybElement.BFloat16
        : typeof(T) == typeof(float) ? HybElement.Float
        : typeof(T) == typeof(double) ? HybElement.Double
        : typeof(T) == typeof(float2) ? HybElement.ComplexFloat
        : typeof(T) == typeof(Complex) ? HybElement.ComplexDouble
        : null;
}
