using System.Numerics;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>MatMul and Fft beside cuBLAS and cuFFT, from the call until the work is done.</summary>
public sealed class Numerics : ProgramBenchmark
{
    static readonly Handwritten Libraries = new("numerics");

    public override IEnumerable<(string, string)> Run(HybRunner runner, cudaStream_t stream)
    {
        if (!Libraries.Exists) return [("cuBLAS and cuFFT", "not found by the build")];
        runner.SetStream(stream);
        return
        [
            .. Product<float>(runner, 64, 64, 64), .. Product<float>(runner, 64, 64, 64, calls: 200),
            .. Product<float>(runner, 512, 512, 512), .. Product<float>(runner, 4096, 4096, 4096),
            .. Product<float>(runner, 1, 8192, 8192), .. Product<float>(runner, 1, 8192, 8192, transposeB: true),
            .. Product<double>(runner, 4096, 4096, 4096), .. Product<BFloat16>(runner, 4096, 4096, 4096),
            .. Transform<float2, float>(runner, "transform", 1, 1, 1024, (x, y) => runner.Fft(x, y)),
            .. Transform<float2, float>(runner, "transform", 1, 16384, 1024, (x, y) => runner.Fft(x, y)),
            .. Transform<float2, float>(runner, "invert", 1, 16384, 1024, (x, y) => runner.InverseFft(x, y)),
            .. Transform<float2, float>(runner, "transform", 1, 1, 1 << 22, (x, y) => runner.Fft(x, y)),
            .. Transform<float2, float>(runner, "transform", 2, 2048, 2048, (x, y) => runner.Fft2D(x, y)),
            .. Transform<Complex, double>(runner, "transform", 1, 1, 1_000_003, (x, y) => runner.Fft(x, y)),
        ];
    }

    static (string, string)[] Product<T>(HybRunner runner, int m, int k, int n, bool transposeB = false, int calls = 1)
        where T : unmanaged, IFloatingPointIeee754<T>
    {
        using ResidentArrayGeneric<T> a = Noise<T, T>(m * k), b = Noise<T, T>(k * n), c = new(m * n);
        Action library = Libraries.Bind($"multiply_{typeof(T).Name}", transposeB ? 1 : 0,
            [a.DevicePointer, b.DevicePointer, c.DevicePointer], runner.Stream, [m, k, n]);
        string work = $"{(calls > 1 ? $"{calls} products" : "product")} of {m} x {k} x {n} {typeof(T).Name}";
        return Time<T, T>(work + (transposeB ? ", transposed" : ""), c, calls, library,
            () => runner.MatMul(a.As2D(m, k), transposeB ? b.As2D(n, k) : b.As2D(k, n), c.As2D(m, n), false, transposeB));
    }

    static (string, string)[] Transform<T, TReal>(HybRunner runner, string function, int rank, int rows, int columns,
        Action<ResidentView2D<T>, ResidentView2D<T>> transform) where T : unmanaged where TReal : unmanaged, INumber<TReal>
    {
        using ResidentArrayGeneric<T> x = Noise<T, TReal>(2 * rows * columns), y = new(rows * columns);
        Action library = Libraries.Bind($"{function}_{typeof(T).Name}", rank, [x.DevicePointer, y.DevicePointer],
            runner.Stream, [rows, columns]);
        return Time<T, TReal>($"{rank}-D {function} of {rows} x {columns} {typeof(T).Name}", y, 1, library,
            () => transform(x.As2D(rows, columns), y.As2D(rows, columns)));
    }

    static ResidentArrayGeneric<T> Noise<T, TReal>(int count) where T : unmanaged where TReal : unmanaged, INumber<TReal>
    {
        var values = new TReal[count];
        Parallel.For(0, count, i => values[i] = TReal.CreateTruncating(Data.Noise(i, count, -1, 1)));
        ResidentArrayGeneric<T> array = new(MemoryMarshal.Cast<TReal, T>(values));
        array.RefreshDevice();
        return array;
    }

    static (string, string)[] Time<T, TReal>(string work, ResidentArrayGeneric<T> results, int calls, Action library,
        Action ours) where T : unmanaged where TReal : unmanaged, INumber<TReal>
    {
        double[] Outcome(Action run)
        {
            results.Clear();
            run();
            Wait();
            return Array.ConvertAll(MemoryMarshal.Cast<T, TReal>(results.ToArray()).ToArray(), double.CreateTruncating);
        }
        double[] got = Outcome(ours), want = Outcome(library);
        double size = want.Max(Math.Abs), tolerance = typeof(T) == typeof(BFloat16) ? 0.01 : 0.0001;
        if (size == 0 || !want.Zip(got).All(pair => Math.Abs(pair.First - pair.Second) <= tolerance * size))
            throw new InvalidOperationException($"The results of the {work} differ.");

        Measure.WarmUp(ours + Wait);
        double[] times = Measure.Medians([library, ours], run => Measure.OnHost(() =>
        {
            for (int call = 0; call < calls; call++) run();
            Wait();
        }), rounds: 4 * Measure.Rounds);
        return [($"C++, {work}", $"{times[0]:F4} ms"), ($"C#, {work}", $"{times[1]:F4} ms")];
    }

    static void Wait() => Measure.Require(cuda.DeviceSynchronize());
}
