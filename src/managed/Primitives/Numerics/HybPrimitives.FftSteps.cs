using System;
using System.Numerics;

namespace Hybridizer.Runtime.CUDAImports;

// The launches that make up a Fourier transform. TComplex is a pair of TReal.
public static partial class HybPrimitives
{
    // The sign of the exponent.
    const int Forward = -1, Inverse = 1;

    static void TransformRows<TComplex, TReal>(HybRunner runner, MatrixArgument<TComplex> values,
        MatrixArgument<TComplex> results, int direction, bool normalize)
        where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal>
    {
        if (Fourier<TComplex, TReal>.Begin(runner, values, ref results, direction) is not { } transform) return;
        double scale = normalize ? 1.0 / values.Columns : 1;
        if (!transform.TryLibrary(HybLibraryOperation.FftRows, scale))
            transform.Rows(transform.Source, transform.Target, scale);
        transform.Finish(results);
    }

    // It is apart from TransformRows so that only a program that calls it compiles the transposes.
    static void Transform2D<TComplex, TReal>(HybRunner runner, MatrixArgument<TComplex> values,
        MatrixArgument<TComplex> results, int direction, bool normalize)
        where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal>
    {
        if (Fourier<TComplex, TReal>.Begin(runner, values, ref results, direction) is not { } transform) return;
        double scale = normalize ? 1.0 / ((long)values.Rows * values.Columns) : 1;
        if (!transform.TryLibrary(values.Rows > 1 ? HybLibraryOperation.Fft2D : HybLibraryOperation.FftRows, scale))
        {
            transform.Rows(transform.Source, transform.Target, 1);
            ResidentView2D<TComplex> columns = TransposeOf(transform.Call, transform.Target);
            transform.Rows(columns, columns, scale);
            transform.Call.Bind(MatrixKernels.Transpose<TComplex>)(columns, transform.Target);
        }
        transform.Finish(results);
    }

    /// <summary>One call. Its source is its target, or does not overlap it.</summary>
    readonly record struct Fourier<TComplex, TReal>(PrimitiveCall Call, ResidentView2D<TComplex> Source,
        ResidentView2D<TComplex> Target, int Direction)
        where TComplex : unmanaged where TReal : unmanaged, IFloatingPointIeee754<TReal>
    {
        /// <summary>Null if there is nothing to do.</summary>
        internal static Fourier<TComplex, TReal>? Begin(HybRunner runner, MatrixArgument<TComplex> values,
            ref MatrixArgument<TComplex> results, int direction)
        {
            bool isInPlace = !results.IsGiven;
            if (isInPlace) results = values;
            if (values.Rows != results.Rows || values.Columns != results.Columns)
                throw new ArgumentException($"The values are {values.Rows} x {values.Columns} and the results " +
                    $"{results.Rows} x {results.Columns}; they must match.", nameof(results));
            PrimitiveCall call = new(runner);
            if (values.IsEmpty) return null;
            ResidentView2D<TComplex> source = values.MakeResident(call, isRead: true);
            ResidentView2D<TComplex> target = isInPlace ? source : results.MakeResident(call, isRead: false);
            if (!IsSame(source, target) && MayOverlap(source, target)) source = CopyOf(call, source);
            return new(call, source, target, direction);
        }

        internal void Finish(MatrixArgument<TComplex> results)
        {
            results.TakeResults(Target);
            Call.FinishAsLaunch();
        }

        internal bool TryLibrary(HybLibraryOperation operation, double scale)
        {
            HybLibraryCall work = new() { Operation = operation, Flags = Direction == Inverse ? HybLibraryFlags.Inverse : 0 };
            if (Source.Columns == 1 || !Call.TryLibrary(work, Source, default, Target)) return false;
            if (scale != 1) Call.Bind(FftOnGpu.Scale<TComplex, TReal>)(Target, TReal.CreateTruncating(scale));
            return true;
        }

        internal void Rows(ResidentView2D<TComplex> source, ResidentView2D<TComplex> target, double scale)
        {
            FftTables<TComplex, TReal> tables = FftTables<TComplex, TReal>.Of(source.Columns);
            if (tables.Chirp is null)
            {
                RunPasses(source, target, tables.Roots, Direction, scale);
                return;
            }
            // Bluestein's way: the transform is a convolution with a chirp, done by transforms of a power of two.
            ResidentView2D<TComplex> padded = Call.Borrow<TComplex>(source.Rows, tables.Roots.Length);
            var modulate = Call.Bind(MatrixKernels.Modulate<TComplex, TReal>);
            TReal sign = TReal.CreateTruncating(Direction);
            modulate(source, tables.Chirp, sign, padded);
            RunPasses(padded, padded, tables.Roots, Forward, 1);
            modulate(padded, tables.Spectrum!, sign, padded);
            RunPasses(padded, padded, tables.Roots, Inverse, scale / padded.Columns);
            modulate(padded, tables.Chirp, sign, target);
        }

        unsafe void RunPasses(ResidentView2D<TComplex> source, ResidentView2D<TComplex> target,
            ResidentArrayGeneric<TComplex> roots, int direction, double scale)
        {
            FftShare share = Call.IsOnGpu
                ? FftShare.OnGpu(source.Rows, source.Columns, sizeof(TComplex))
                : FftShare.OnCpu(source.Rows, source.Columns);
            var run = Call.IsOnGpu
                ? Call.Bind(FftOnGpu.RunPasses<TComplex, TReal>, share.Workers, FftShare.Threads)
                : Call.Bind(FftOnCpu.RunPasses<TComplex, TReal>);
            FftPass<TReal> pass = new(source.Columns, 1, TReal.CreateTruncating(direction), TReal.CreateTruncating(scale));
            if (share.IsWhole)
            {
                run(source, target, Call.IsOnGpu ? default : Call.Borrow<TComplex>(2 * share.Workers, source.Columns), roots,
                    pass, share);
                return;
            }
            // The passes go to and fro between the target and a copy, and end in the target. The first cannot write
            // what it reads, so there may be one more, which only copies.
            int count = 0;
            for (FftPass<TReal> each = pass; each.Radix > 1; each = each.Next) count++;
            if (count % 2 == 1 && IsSame(source, target)) count++;
            ResidentView2D<TComplex> other = Call.Borrow<TComplex>(source.Rows, source.Columns);
            for (; count > 0; count--, pass = pass.Next)
            {
                ResidentView2D<TComplex> next = count % 2 == 1 ? target : other;
                run(source, next, default, roots, count == 1 ? pass : pass.Unscaled, share);
                source = next;
            }
        }

        static bool IsSame(ResidentView2D<TComplex> view, ResidentView2D<TComplex> other) =>
            view.Array == other.Array && view.Offset == other.Offset && view.RowStride == other.RowStride;
    }

    /// <summary>How a launch shares out the rows among a GPU's blocks or the CPU's tasks.</summary>
    /// <param name="Workers">Those blocks or tasks.</param>
    /// <param name="Rows">For each worker.</param>
    /// <param name="Parts">The workers of each row. If there is only one, it runs all the passes; else only one.</param>
    internal readonly record struct FftShare(int Workers, int Rows, int Parts)
    {
        internal const int Threads = 256;

        /// <summary>Of each of a block's two buffers.</summary>
        internal const int SharedBytes = 16 << 10;

        internal bool IsWhole => Parts == 1;

        internal static FftShare OnGpu(int rows, int length, int elementSize)
        {
            int room = SharedBytes / elementSize;
            return length <= room ? Whole(rows, room / length) : InParts(rows, Math.Max(2, length / (8 * Threads)));
        }

        internal static FftShare OnCpu(int rows, int length)
        {
            const int LeastForWorker = 8192, MostInCache = 1 << 16;
            int workers = (int)Math.Clamp((long)rows * length / LeastForWorker, 1, 4 * Environment.ProcessorCount);
            return length <= MostInCache && (length <= 2 * LeastForWorker || rows >= Environment.ProcessorCount)
                ? Whole(rows, (rows - 1) / workers + 1)
                : InParts(rows, Math.Max(2, workers / rows));
        }

        static FftShare Whole(int rows, int each) => new((rows - 1) / each + 1, each, 1);

        static FftShare InParts(int rows, int parts) => new(checked(rows * parts), 1, parts);

        internal int FirstRow(int worker) => worker / Parts * Rows;

        /// <summary>Of the worker's part of a row's butterflies.</summary>
        internal (int Start, int End) RangeOf(int worker, int count)
        {
            int size = ((count - 1) / Parts / 32 + 1) * 32, start = worker % Parts * size;
            return (start, Math.Min(start + size, count));
        }
    }
}
