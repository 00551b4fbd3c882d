// Heat diffusion along rods, with pooled scratch space and a SIMD stencil.
using System;
using System.Buffers;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class HeatRods : Case
{
    public enum Boundary { Cold, Insulated, Periodic }

    sealed class Scratch<T>(int length) : IDisposable
    {
        readonly T[] rented = ArrayPool<T>.Shared.Rent(length);
        public Span<T> Span => rented.AsSpan(0, length);
        public void Dispose() => ArrayPool<T>.Shared.Return(rented);
    }

    static void Diffuse(ReadOnlySpan<float> padded, Span<float> rod, float rate)
    {
        int i = 0;
        for (; i <= rod.Length - Vector<float>.Count; i += Vector<float>.Count)
        {
            Vector<float> left = new(padded[i..]), middle = new(padded[(i + 1)..]), right = new(padded[(i + 2)..]);
            (middle + rate * (left + right - 2f * middle)).CopyTo(rod[i..]);
        }
        for (; i < rod.Length; i++) rod[i] = padded[i + 1] + rate * (padded[i] + padded[i + 2] - 2f * padded[i + 1]);
    }

    [EntryPoint]
    public static void Cool(float[][] rods, Boundary boundary, int steps)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(steps);
        Parallel.ForEach(rods, rod =>
        {
            using var scratch = new Scratch<float>(rod.Length + 2);
            Span<float> padded = scratch.Span;
            for (int step = 0; step < steps; step++)
            {
                rod.CopyTo(padded[1..^1]);
                (padded[0], padded[^1]) = boundary switch
                {
                    Boundary.Insulated => (rod[0], rod[^1]),
                    Boundary.Periodic => (rod[^1], rod[0]),
                    _ => (0, 0),
                };
                Diffuse(padded, rod, 0.2f);
            }
        });
    }

    static float[][] Rods() =>
        [.. Enumerable.Range(17, 6).Select(n => Enumerable.Range(0, n).Select(x => x * x % 13f).ToArray())];

    public override void Check(HybRunner runner)
    {
        foreach (Boundary boundary in Enum.GetValues<Boundary>())
        {
            float[][] want = Rods(), got = Rods();
            Cool(want, boundary, 10);
            runner.Bind(Cool)(got, boundary, 10);
            foreach (var (w, g) in want.Zip(got)) Expect.Same(w, g, $"{boundary}");
        }
    }
}
