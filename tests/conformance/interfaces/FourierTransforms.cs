using System;
using System.Linq;
using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

public class FourierTransforms : Case
{
    const double DoubleError = 4e-15, SingleError = 2e-6;

    readonly Random random = new(9);

    public override void Check(HybRunner runner)
    {
        // Each radix; primes; rows too long for shared memory or one core, with odd and even numbers of passes.
        foreach (int n in new[] { 1, 2, 3, 4, 8, 16, 61, 67, 120, 1001, 1024, 4096, 20_011, 32_768, 44_100, 131_072 })
        {
            Complex[] values = Noise(n), results = new Complex[n];
            runner.Fft(values, results);
            CheckBins(values, results, DoubleError, $"{n} doubles");
            runner.InverseFft(results);
            ExpectNear(values, results, DoubleError, $"{n} doubles and back");

            using ResidentArrayGeneric<float2> singles = new(Narrow(values)), back = new(n);
            runner.Fft(singles);
            CheckBins(values, Widen(singles.ToArray()), SingleError, $"{n} floats");
            runner.InverseFft(singles, back, normalize: false);
            ExpectNear([.. values.Select(value => value * n)], Widen(back.ToArray()), SingleError, $"{n} floats and back");
        }
        foreach (var (rows, columns) in new[] { (1, 5), (6, 1), (67, 48), (700, 12), (3, 4100) }) CheckMatrix(runner, rows, columns);
        CheckOverlapAndRecording(runner);

        runner.Fft(new Complex[0]);
        runner.Fft2D(new Complex[0, 3]);
        Expect.Throws<ArgumentException>(() => runner.Fft(new Complex[4], new Complex[5]), "1 x 4", "1 x 5");
        Expect.Throws<ArgumentNullException>(() => runner.Fft(new Complex[4], (Complex[])null));
    }

    // Exact as floats too.
    Complex[] Noise(int n) =>
        [.. Enumerable.Range(0, n).Select(_ => new Complex(random.Next(-999, 1000), random.Next(-999, 1000)))];

    static float2[] Narrow(Complex[] values) => [.. values.Select(z => new float2((float)z.Real, (float)z.Imaginary))];

    static Complex[] Widen(float2[] values) => [.. values.Select(z => new Complex(z.x, z.y))];

    // By the definition, in halves so that the sum's own error stays small.
    static Complex Bin(Complex[] values, long bin, int start, int end)
    {
        if (end - start > 1) return Bin(values, bin, start, (start + end) / 2) + Bin(values, bin, (start + end) / 2, end);
        var (sine, cosine) = double.SinCosPi(2.0 * (bin * start % values.Length) / values.Length);
        return values[start] * new Complex(cosine, -sine);
    }

    static Complex[] Transform(Complex[] values, int[] bins) => [.. bins.Select(bin => Bin(values, bin, 0, values.Length))];

    void CheckBins(Complex[] values, Complex[] results, double error, string what)
    {
        int n = values.Length;
        int[] bins = n <= 120 ? [.. Enumerable.Range(0, n)] : [0, 1, n - 1, random.Next(n), random.Next(n), random.Next(n)];
        ExpectNear(Transform(values, bins), [.. bins.Select(bin => results[bin])], error, what);
    }

    static void ExpectNear(Complex[] want, Complex[] got, double error, string what)
    {
        double worst = want.Zip(got, (w, g) => (w - g).Magnitude).Select(d => double.IsNaN(d) ? double.MaxValue : d).Max();
        double size = want.Max(w => w.Magnitude);
        Expect.True(want.Length == got.Length && worst <= error * size, $"{what}: the error is {worst / size}");
    }

    void CheckMatrix(HybRunner runner, int rows, int columns)
    {
        Complex[] frame = Noise((rows + 2) * (columns + 3));
        using ResidentArrayGeneric<Complex> all = new(frame), dense = new(rows * columns);
        ResidentView2D<Complex> inner = all.As2D(rows + 2, columns + 3)[1..^1, 1..^2], results = dense.As2D(rows, columns);
        Complex[] values = [.. inner];
        string what = $"{rows} x {columns}";

        runner.Fft(inner, results);
        foreach (int row in new[] { 0, rows / 2, rows - 1 })
            CheckBins(inner.Row(row).ToArray(), results.Row(row).ToArray(), DoubleError, $"row {row} of {what}");
        runner.Fft2D(inner);
        foreach (int column in new[] { 0, columns / 2, columns - 1 })
            CheckBins([.. results[.., column..(column + 1)]], [.. inner[.., column..(column + 1)]], DoubleError,
                $"column {column} of {what}");
        Complex[,] back = inner.ToArray();
        runner.InverseFft2D(back);
        ExpectNear(values, [.. back.Cast<Complex>()], DoubleError, $"{what} and back");
        runner.InverseFft(results, inner);
        ExpectNear(values, [.. inner], DoubleError, $"the rows of {what} and back");
        inner.CopyFrom(values);
        Expect.Same(frame, all.ToArray(), $"around {what}");
    }

    void CheckOverlapAndRecording(HybRunner runner)
    {
        Complex[] values = Noise(67);
        using ResidentArrayGeneric<Complex> all = new(70);
        using HybRecording recording = runner.Record(() =>
        {
            runner.Fft(all[..67], all[3..]);
            runner.InverseFft(all[3..], all[1..68]);
        });
        for (int round = 0; round < 2; round++)
        {
            all[..67].CopyFrom(values);
            recording.Replay();
            ExpectNear(values, all[1..68].ToArray(), DoubleError, "recorded, and shifted");
            runner.TrimMemory();
        }
    }
}
