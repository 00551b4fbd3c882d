using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Conjugate gradients on a CSR matrix: the vectors stay on the device across a few hundred small launches.
public class ConjugateGradient : Case
{
    const int Width = 27, Height = 19, Lanes = 64, MaxIterations = 200;
    const double Tolerance = 1e-5;

    public sealed class CsrMatrix
    {
        readonly int[] rowStarts, columns;
        readonly float[] values;

        public CsrMatrix(IReadOnlyList<(int Column, float Value)[]> rows)
        {
            rowStarts = new int[rows.Count + 1];
            for (int i = 0; i < rows.Count; i++) rowStarts[i + 1] = rowStarts[i] + rows[i].Length;
            columns = [.. rows.SelectMany(row => row, (_, entry) => entry.Column)];
            values = [.. rows.SelectMany(row => row, (_, entry) => entry.Value)];
        }

        public int Rows => rowStarts.Length - 1;

        public SparseRow this[int row]
        {
            get
            {
                Range entries = rowStarts[row]..rowStarts[row + 1];
                return new SparseRow { Columns = columns.AsSpan(entries), Values = values.AsSpan(entries) };
            }
        }
    }

    public readonly ref struct SparseRow
    {
        public required ReadOnlySpan<int> Columns { get; init; }
        public required ReadOnlySpan<float> Values { get; init; }
    }

    [EntryPoint]
    public static void Multiply([In] CsrMatrix a, FloatResidentArray x, FloatResidentArray product)
    {
        Parallel.For(0, a.Rows, i =>
        {
            SparseRow row = a[i];
            float sum = 0;
            for (int k = 0; k < row.Values.Length; k++) sum += row.Values[k] * x[row.Columns[k]];
            product[i] = sum;
        });
    }

    [EntryPoint]
    public static void Axpby(float a, FloatResidentArray x, float b, FloatResidentArray y)
    {
        Parallel.For(0, (int)y.Count, i => y[i] = a * x[i] + b * y[i]);
    }

    [EntryPoint]
    public static void PartialDots(FloatResidentArray x, FloatResidentArray y, [Out] double[] partials)
    {
        Parallel.For(0, partials.Length, lane =>
        {
            double sum = 0;
            for (int i = lane; i < x.Count; i += partials.Length) sum += (double)x[i] * y[i];
            partials[lane] = sum;
        });
    }

    static (float[] Solution, int Iterations) Solve(dynamic kernels, CsrMatrix a, float[] b)
    {
        FloatResidentArray x = Upload(new float[b.Length]), r = Upload(b), p = Upload(b), ap = Upload(new float[b.Length]);
        var partials = new double[Lanes];
        double Dot(FloatResidentArray u, FloatResidentArray v)
        {
            kernels.PartialDots(u, v, partials);
            return partials.Sum();
        }

        double squared = Dot(r, r), goal = squared * Tolerance * Tolerance;
        int iterations = 0;
        for (; squared > goal && iterations < MaxIterations; iterations++)
        {
            kernels.Multiply(a, p, ap);
            float alpha = (float)(squared / Dot(p, ap));
            kernels.Axpby(alpha, p, 1f, x);
            kernels.Axpby(-alpha, ap, 1f, r);
            (double previous, squared) = (squared, Dot(r, r));
            kernels.Axpby(1f, r, (float)(squared / previous), p);
        }

        x.RefreshHost();
        return ([.. Enumerable.Range(0, b.Length).Select(i => x[i])], iterations);
    }

    static FloatResidentArray Upload(float[] values)
    {
        var resident = new FloatResidentArray(values.Length);
        for (int i = 0; i < values.Length; i++) resident[i] = values[i];
        resident.RefreshDevice();
        return resident;
    }

    public override void Check(HybRunner runner)
    {
        // The five-point Laplacian is exact on a product of parabolas that vanish on the boundary.
        static float Parabola(int i, int length) => (i + 1) * (length - i) / 128f;
        (int X, int Y)[] nodes = [.. Enumerable.Range(0, Width * Height).Select(i => (i % Width, i / Width))];
        float[] exact = [.. nodes.Select(n => Parabola(n.X, Width) * Parabola(n.Y, Height))];
        float[] b = [.. nodes.Select(n => (Parabola(n.X, Width) + Parabola(n.Y, Height)) / 64)];
        var a = new CsrMatrix([.. nodes.Select(n => LaplacianRow(n.X, n.Y))]);

        (float[] got, int iterations) = Solve((object)runner.SetDistrib(4, 64).Wrap(this), a, b);

        var (want, wantIterations) = SequentialSolve(a, b);
        Expect.Close(want, got, 1e-5, "solution");
        Expect.True(Math.Abs(iterations - wantIterations) <= 1, $"want {wantIterations} iterations, got {iterations}");
        Expect.Close(exact, got, 1e-4, "solution against the closed form");
        float[] residual = Combine(1, b, -1, Apply(a, got));
        Expect.True(Math.Sqrt(Inner(residual, residual) / Inner(b, b)) < 10 * Tolerance, "the true residual is small");
    }

    static (int Column, float Value)[] LaplacianRow(int x, int y)
    {
        (int X, int Y, float Value)[] stencil = [(x, y - 1, -1), (x - 1, y, -1), (x, y, 4), (x + 1, y, -1), (x, y + 1, -1)];
        var inside = stencil.Where(s => s is ( >= 0 and < Width, >= 0 and < Height, _));
        return [.. inside.Select(s => (s.Y * Width + s.X, s.Value))];
    }

    static (float[] Solution, int Iterations) SequentialSolve(CsrMatrix a, float[] b)
    {
        float[] x = new float[b.Length], r = b, p = b;
        int iterations = 0;
        for (; Inner(r, r) > Inner(b, b) * Tolerance * Tolerance && iterations < MaxIterations; iterations++)
        {
            float[] ap = Apply(a, p);
            double squared = Inner(r, r);
            float alpha = (float)(squared / Inner(p, ap));
            (x, r) = (Combine(alpha, p, 1, x), Combine(-alpha, ap, 1, r));
            p = Combine(1, r, (float)(Inner(r, r) / squared), p);
        }
        return (x, iterations);
    }

    static float[] Apply(CsrMatrix a, float[] x)
    {
        var product = new float[a.Rows];
        for (int i = 0; i < a.Rows; i++)
            for (int k = 0; k < a[i].Values.Length; k++) product[i] += a[i].Values[k] * x[a[i].Columns[k]];
        return product;
    }

    static float[] Combine(float a, float[] x, float b, float[] y) => [.. x.Zip(y, (u, v) => a * u + b * v)];

    static double Inner(float[] x, float[] y) => x.Zip(y, (u, v) => (double)u * v).Sum();
}
