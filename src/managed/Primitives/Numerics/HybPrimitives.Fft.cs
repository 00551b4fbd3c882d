using System;
using System.Numerics;

namespace Hybridizer.Runtime.CUDAImports;

public static partial class HybPrimitives
{
    /// <summary>
    /// The discrete Fourier transform, of any length and not scaled: of an array, or of each row of a matrix. It uses
    /// cuFFT where that is installed.
    /// </summary>
    /// <param name="runner">Gives the flavor and the stream. Its shape is not used.</param>
    /// <param name="values">Are replaced by their transform if there are no <paramref name="results"/>.</param>
    /// <param name="results">Have the shape of the values, and may overlap them.</param>
    /// <exception cref="ArgumentException">The shapes differ.</exception>
    public static void Fft(this HybRunner runner, MatrixArgument<Complex> values,
        MatrixArgument<Complex> results = default) =>
        TransformRows<Complex, double>(runner, values, results, Forward, normalize: false);

    /// <summary>The Fourier transform of an array or of each row of a matrix, not scaled.</summary>
    public static void Fft(this HybRunner runner, MatrixArgument<float2> values,
        MatrixArgument<float2> results = default) =>
        TransformRows<float2, float>(runner, values, results, Forward, normalize: false);

    /// <summary>Undoes <c>Fft</c>. With <c>normalize</c> off, it saves dividing by the length.</summary>
    public static void InverseFft(this HybRunner runner, MatrixArgument<Complex> values,
        MatrixArgument<Complex> results = default, bool normalize = true) =>
        TransformRows<Complex, double>(runner, values, results, Inverse, normalize);

    /// <summary>Undoes <c>Fft</c>. With <c>normalize</c> off, it saves dividing by the length.</summary>
    public static void InverseFft(this HybRunner runner, MatrixArgument<float2> values,
        MatrixArgument<float2> results = default, bool normalize = true) =>
        TransformRows<float2, float>(runner, values, results, Inverse, normalize);

    /// <summary>The Fourier transform of a matrix along both dimensions, not scaled.</summary>
    public static void Fft2D(this HybRunner runner, MatrixArgument<Complex> values,
        MatrixArgument<Complex> results = default) =>
        Transform2D<Complex, double>(runner, values, results, Forward, normalize: false);

    /// <summary>The Fourier transform of a matrix along both dimensions, not scaled.</summary>
    public static void Fft2D(this HybRunner runner, MatrixArgument<float2> values,
        MatrixArgument<float2> results = default) =>
        Transform2D<float2, float>(runner, values, results, Forward, normalize: false);

    /// <summary>Undoes <c>Fft2D</c>. With <c>normalize</c> off, it saves dividing by the number of elements.</summary>
    public static void InverseFft2D(this HybRunner runner, MatrixArgument<Complex> values,
        MatrixArgument<Complex> results = default, bool normalize = true) =>
        Transform2D<Complex, double>(runner, values, results, Inverse, normalize);

    /// <summary>Undoes <c>Fft2D</c>. With <c>normalize</c> off, it saves dividing by the number of elements.</summary>
    public static void InverseFft2D(this HybRunner runner, MatrixArgument<float2> values,
        MatrixArgument<float2> results = default, bool normalize = true) =>
        Transform2D<float2, float>(runner, values, results, Inverse, normalize);
}
