using System;
using System.Numerics;

namespace Hybridizer.Runtime.CUDAImports;

public static partial class HybPrimitives
{
    /// <summary>
    /// Sets <c>c</c> to <c>alpha * a * b + beta * c</c>, by cuBLAS where that is installed. Products of 16-bit numbers
    /// are summed as floats. Like a launch, it waits unless the runner has a stream.
    /// </summary>
    /// <param name="runner">Gives the flavor and the stream. Its shape is not used.</param>
    /// <param name="a">Has as many rows as <paramref name="c"/>.</param>
    /// <param name="b">Has a row for each column of <paramref name="a"/>.</param>
    /// <param name="c">Has as many columns as <paramref name="b"/>. It may overlap the others.</param>
    /// <param name="transposeA">Takes the transpose of <paramref name="a"/> in its place.</param>
    /// <param name="transposeB">Takes the transpose of <paramref name="b"/> in its place.</param>
    /// <param name="alpha">The product's factor.</param>
    /// <param name="beta">1 adds the product to <paramref name="c"/>. With 0, that is not read.</param>
    /// <param name="allowTf32">Lets cuBLAS round floats to 11 significant bits, for its tensor cores.</param>
    /// <exception cref="ArgumentException">The shapes do not fit.</exception>
    public static void MatMul(this HybRunner runner, MatrixArgument<float> a, MatrixArgument<float> b,
        MatrixArgument<float> c, bool transposeA = false, bool transposeB = false, double alpha = 1, double beta = 0,
        bool allowTf32 = false) =>
        Multiply(runner, a, b, c, transposeA, transposeB, alpha, beta, allowTf32);

    /// <summary>Sets <c>c</c> to <c>alpha * a * b + beta * c</c>, as for floats.</summary>
    public static void MatMul(this HybRunner runner, MatrixArgument<double> a, MatrixArgument<double> b,
        MatrixArgument<double> c, bool transposeA = false, bool transposeB = false, double alpha = 1, double beta = 0) =>
        Multiply(runner, a, b, c, transposeA, transposeB, alpha, beta);

    /// <summary>Sets <c>c</c> to <c>alpha * a * b + beta * c</c>, in floats, and rounds once.</summary>
    public static void MatMul(this HybRunner runner, MatrixArgument<Half> a, MatrixArgument<Half> b,
        MatrixArgument<Half> c, bool transposeA = false, bool transposeB = false, double alpha = 1, double beta = 0) =>
        Multiply(runner, a, b, c, transposeA, transposeB, alpha, beta);

    /// <summary>Sets <c>c</c> to <c>alpha * a * b + beta * c</c>, in floats.</summary>
    public static void MatMul(this HybRunner runner, MatrixArgument<Half> a, MatrixArgument<Half> b,
        MatrixArgument<float> c, bool transposeA = false, bool transposeB = false, double alpha = 1, double beta = 0) =>
        Multiply(runner, a, b, c, transposeA, transposeB, alpha, beta);

    /// <summary>Sets <c>c</c> to <c>alpha * a * b + beta * c</c>, in floats, and rounds once.</summary>
    public static void MatMul(this HybRunner runner, MatrixArgument<BFloat16> a, MatrixArgument<BFloat16> b,
        MatrixArgument<BFloat16> c, bool transposeA = false, bool transposeB = false, double alpha = 1, double beta = 0) =>
        Multiply(runner, a, b, c, transposeA, transposeB, alpha, beta);

    /// <summary>Sets <c>c</c> to <c>alpha * a * b + beta * c</c>, in floats.</summary>
    public static void MatMul(this HybRunner runner, MatrixArgument<BFloat16> a, MatrixArgument<BFloat16> b,
        MatrixArgument<float> c, bool transposeA = false, bool transposeB = false, double alpha = 1, double beta = 0) =>
        Multiply(runner, a, b, c, transposeA, transposeB, alpha, beta);

    /// <summary>Sets <c>c</c> to <c>alpha * a * b + beta * c</c>, for generic code.</summary>
    public static void MatMul<T>(this HybRunner runner, ResidentView2D<T> a, ResidentView2D<T> b, ResidentView2D<T> c,
        bool transposeA = false, bool transposeB = false, double alpha = 1, double beta = 0)
        where T : unmanaged, IFloatingPointIeee754<T> =>
        Multiply<T, T>(runner, a, b, c, transposeA, transposeB, alpha, beta);

    static void Multiply<T, TResult>(HybRunner runner, MatrixArgument<T> a, MatrixArgument<T> b,
        MatrixArgument<TResult> c, bool transposeA, bool transposeB, double alpha, double beta, bool allowTf32 = false)
        where T : unmanaged, INumberBase<T> where TResult : unmanaged, INumberBase<TResult>
    {
        var (rows, depth) = transposeA ? (a.Columns, a.Rows) : (a.Rows, a.Columns);
        var (otherDepth, columns) = transposeB ? (b.Columns, b.Rows) : (b.Rows, b.Columns);
        if (depth != otherDepth || rows != c.Rows || columns != c.Columns)
            throw new ArgumentException(
                $"Cannot multiply {rows} x {depth}{(transposeA ? " (transposed)" : "")} by {otherDepth} x {columns}" +
                $"{(transposeB ? " (transposed)" : "")} into {c.Rows} x {c.Columns}: the shapes must be m x k, k x n " +
                "and m x n.");
        PrimitiveCall call = new(runner);
        if (c.IsEmpty) return;
        ResidentView2D<T> left = a.MakeResident(call, isRead: true), right = b.MakeResident(call, isRead: true);
        ResidentView2D<TResult> result = c.MakeResident(call, isRead: beta != 0);
        if (MayOverlap(left, result)) left = CopyOf(call, left);
        if (MayOverlap(right, result)) right = CopyOf(call, right);

        HybLibraryFlags flags = (transposeA ? HybLibraryFlags.TransposeFirst : 0)
            | (transposeB ? HybLibraryFlags.TransposeSecond : 0) | (allowTf32 ? HybLibraryFlags.AllowTf32 : 0);
        HybLibraryCall work = new() { Operation = HybLibraryOperation.Product, Flags = flags, Alpha = alpha, Beta = beta };
        if (depth == 0 || !call.TryLibrary(work, left, right, result))
        {
            // Each way to read an operand is a kernel more to compile. It is b that is large where a is thin.
            if (transposeA) left = TransposeOf(call, left);
            if (transposeB) call.Bind(MatrixKernels.Multiply<T, TResult, ByColumns>)(left, right, result, alpha, beta);
            else call.Bind(MatrixKernels.Multiply<T, TResult, ByRows>)(left, right, result, alpha, beta);
        }
        c.TakeResults(result);
        call.FinishAsLaunch();
    }
}
