#nullable enable
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Loops and copies between a method's parallel loops, which a GPU spreads over its threads where their order is free.
public class SerialLoops : Twin
{
    [EntryPoint]
    public void Edges(int[] a, int[] b, int steps, int shift)
    {
        for (int step = 0; step < steps; step++)
        {
            for (int j = 0; j < a.Length; j++) a[j] += step * j;
            Parallel.For(0, b.Length, i => b[i] ^= a[a.Length - 1 - i]);
            for (int j = 1; j < a.Length; j++) a[j] += a[j - 1];
            if (shift < a.Length) Array.Copy(a, 0, a, shift, a.Length - shift);
            if (shift < b.Length) b.AsSpan(shift).CopyTo(b);
        }
    }

    [EntryPoint]
    public void Blocks(int[] from, int[] to, int[] cleared, int count)
    {
        Array.Copy(from, to, count);
        Array.Clear(cleared, 0, count / 2);
        Parallel.For(0, count, i => from[i] = to[i] + cleared[i]);
        to.AsSpan(count / 3).Fill(7);
    }

    [EntryPoint]
    public void Gather(int[] to, int[] places, int[] table)
    {
        Parallel.For(0, table.Length, i => table[i] = i * i);
        for (int i = 0; i < to.Length; i++) to[i] = table[places[i]];
    }

    [EntryPoint]
    public void Centre(int[] a, float[] x, int steps)
    {
        for (int step = 0; step < steps; step++)
        {
            float squares = 0;
            long sum = step;
            int highest = int.MinValue, place = 0;
            for (int i = 0; i < x.Length; i++) squares += x[i] * x[i];
            for (int i = 0; i < a.Length; i++)
            {
                sum += a[i];
                if (a[i] > highest) (highest, place) = (a[i], i);
            }
            Parallel.For(0, a.Length, i => (a[i], x[i]) = (a[i] ^ (int)(sum % 1000) ^ place ^ highest, x[i] / (1 + squares) + i));
        }
    }

    readonly struct Grid(int[] cells, int width)
    {
        public ref int this[int row, int column] => ref cells[row * width + column];
    }

    [EntryPoint]
    public void Columns(int[] cells, int rows, int width)
    {
        var grid = new Grid(cells, width);
        for (int k = 0; k < width; k++)
        {
            int sum = 0;
            for (int i = 0; i < rows; i++) sum += grid[i, k];
            for (int i = 0; i < rows; i++) grid[i, k] ^= sum + i;
            Parallel.For(0, rows, i => grid[i, width - 1 - k]++);
        }
    }

    protected override void Compare()
    {
        foreach (int length in Lengths)
        {
            Same($"{length} elements", kernels =>
            {
                int[] a = Numbers(length), b = Numbers(length, 2), to = new int[length], cleared = Numbers(length, 3);
                kernels.Edges(a, b, 2, 3);
                kernels.Blocks(b, to, cleared, length);
                float[] x = Array.ConvertAll(b, n => n / 1e6f);
                kernels.Centre(a, x, 3);
                kernels.Columns(to, length / 5, 5);
                return [a, b, to, cleared, x];
            });
        }
        Same("the elements ahead of a fault", kernels =>
        {
            var to = new int[5000];
            try
            {
                kernels.Gather(to, Filled(5000, i => i == 3333 ? 10 : i % 10), new int[10]);
            }
            catch (IndexOutOfRangeException)
            {
                to[0] = -1;
            }
            return [to];
        });
        Throws<ArgumentException>("a short copy", kernels => kernels.Blocks(new int[99], new int[100], new int[100], 100));
    }
}
