#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Neighbouring parallel loops, some of which can run as one, and some of which narrowly cannot.
public class FusedLoops : Twin
{
    [EntryPoint]
    public void Advance(int[] x, int[] v, int[] a, int[] total)
    {
        Parallel.For(0, v.Length, i => v[i] += a[i] * 3);
        Parallel.For(0, x.Length, i => x[i] += v[i] >> 1);
        Parallel.For(0, x.Length, i => Interlocked.Add(ref total[0], x[i]));
    }

    [EntryPoint]
    public void Shifted(int[] a, int[] b, int n, int shift)
    {
        Parallel.For(0, n, i => a[i] = i * 7);
        Parallel.For(0, n, i => b[i] = a[i + shift] + 1);
    }

    [EntryPoint]
    public void Normalise(int[] a, int[] total)
    {
        Parallel.For(0, a.Length, i => Interlocked.Add(ref total[0], a[i]));
        Parallel.For(0, a.Length, i => a[i] -= total[0]);
    }

    [EntryPoint]
    public void Planes(int[] a, int[] b, int[] c, int n)
    {
        Parallel2D.For(0, n, 0, n, (y, x) => a[y * n + x] += x - y);
        Parallel2D.For(0, n, 0, n, (y, x) => b[y * n + x] = a[y * n + x] * 5);
        Parallel2D.For(0, n, 0, n, (y, x) => c[y * n + x] = a[x * n + y]);
    }

    [EntryPoint]
    public void Decode(int[] cells, uint[] wrapped, int width, int height, uint period) => Parallel.For(0, cells.Length, i =>
    {
        cells[i] = i % width + 1000 * (i / width % height) - i / (width * height);
        wrapped[i] = (uint.MaxValue - (uint)i) / period ^ (uint)i * 2654435761 % period;
    });

    protected override void Compare()
    {
        foreach (int n in Lengths)
        {
            Same($"{n} elements", kernels =>
            {
                int[] x = Numbers(n), v = Numbers(n, 2), a = Numbers(n, 3), total = [0], longer = Numbers(n + 5), b = new int[n];
                kernels.Advance(x, v, a, total);
                kernels.Advance(x, x, x, total);
                kernels.Advance(x, longer, Numbers(n + 5, 4), total);
                foreach (int shift in new[] { 0, 5 }) kernels.Shifted(longer, b, n, shift);
                kernels.Normalise(a, total);
                return [x, v, a, total, longer, b];
            });
            Same($"{n} cells", kernels =>
            {
                var (cells, wrapped) = (new int[n], new uint[n]);
                kernels.Decode(cells, wrapped, n % 7 + 1, n / 3 + 1, n < 17 ? (uint)n + 1 : uint.MaxValue / (uint)(n - 16));
                return [cells, wrapped];
            });
        }
        Same("squares", kernels =>
        {
            int[] a = Numbers(131 * 131), b = new int[a.Length], c = new int[a.Length];
            kernels.Planes(a, b, c, 131);
            return [a, b, c];
        });
        Same("the first loop ends before the second faults", kernels =>
        {
            int[] v = Numbers(5000);
            try
            {
                kernels.Advance((int[])null!, v, Numbers(5000), new int[1]);
            }
            catch (NullReferenceException)
            {
                v[0]++;
            }
            return [v];
        });
        Throws<DivideByZeroException>("no period", kernels => kernels.Decode(new int[9], new uint[9], 3, 3, 0u));
    }
}
