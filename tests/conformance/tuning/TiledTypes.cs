#nullable enable
using System;
using System.Numerics;
using System.Runtime.Intrinsics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Tiles of other things than one float: the sizes of a tile and of its strips go by the types.
public class TiledTypes : Twin
{
    [EntryPoint]
    public void Layers(int[] c, byte[] a, short[] b, int layers, int n) => Parallel.For(0, layers, layer =>
    {
        for (int i = 0; i < n; i++)
        {
            for (int j = 0; j < n; j++)
            {
                int sum = layer, place = -1;
                for (int k = 0; k < n; k++)
                {
                    int term = a[(layer * n + i) * n + k] * b[k * n + j];
                    place = term > sum ? k + i - j : place;
                    sum += term;
                }
                c[(layer * n + i) * n + j] = sum ^ place;
            }
        }
    });

    [EntryPoint]
    public void TwoTerms(double[] c, double[] a, double[] b, int n) => Parallel.For(0, n, i =>
    {
        for (int j = 0; j <= i; j++)
        {
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[j * n + k] + b[i * n + k] * a[j * n + k];
        }
    });

    [EntryPoint]
    public void Complexes(double[] c, Complex[] a, int n) => Parallel2D.For(0, n, 0, n, (j, i) =>
    {
        Complex sum = 0;
        for (int k = 0; k < n; k++) sum += a[i * n + k] * a[k * n + j];
        c[i * n + j] = sum.Real - sum.Imaginary;
    });

    [EntryPoint]
    public void Vectors(float[] c, Vector128<float>[] a, int n) => Parallel2D.For(0, n, 0, n, (j, i) =>
    {
        Vector128<float> sum = Vector128<float>.Zero;
        for (int k = 0; k < n; k++) sum += a[i * n + k] * a[j * n + k];
        c[i * n + j] = sum[0] - sum[3];
    });

    protected override void Compare()
    {
        foreach (int n in new[] { 9, 33, 150 })
        {
            Same($"side {n}", kernels =>
            {
                double[] a = Filled(n * n, i => 1.0 / (i + 1)), b = Filled(n * n, i => i % 13 / 7.0);
                double[] twoTerms = Filled(n * n, i => i / 3.0), complexes = new double[n * n];
                int[] layers = new int[3 * n * n];
                float[] vectors = new float[n * n];
                byte[] bytes = Filled(3 * n * n, i => (byte)(i * 7));
                kernels.Layers(layers, bytes, Filled(n * n, i => (short)(i * 311)), 3, n);
                kernels.TwoTerms(twoTerms, a, b, n);
                kernels.Complexes(complexes, Filled(n * n, i => new Complex(a[i], b[i])), n);
                kernels.Vectors(vectors, Filled(n * n, i => Vector128.Create((float)a[i], 0, 1, (float)b[i])), n);
                return [layers, twoTerms, complexes, vectors];
            });
        }
    }
}
