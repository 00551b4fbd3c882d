#nullable enable
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Element-wise loops of every element size, at odd lengths and offsets, and with one array passed twice.
public class WideAccesses : Twin
{
    public record struct Point(float X, float Y, float Z);

    public record struct Quad(int A, int B, int C, int D);

    [EntryPoint]
    public void Bytes(byte[] a, byte[] b, int from, int to) => Parallel.For(from, to, i => a[i] += b[i]);

    [EntryPoint]
    public void Mixed(double[] wide, short[] narrow, bool[] flags) => Parallel.For(0, wide.Length, i =>
    {
        wide[i] = narrow[i] * 0.5 + i;
        flags[i] = narrow[i] > 0;
    });

    [EntryPoint]
    public void Shifted(int[] result, int[] values, int into, int offset, int count) =>
        Parallel.For(0, count, i => result[i + into] = values[offset + i + 1] - values[offset + i]);

    // With one array as both, the load must see the store.
    [EntryPoint]
    public void ReadsAfterWriting(int[] first, int[] second, int[] seen) => Parallel.For(0, seen.Length, i =>
    {
        first[i] = i;
        seen[i] = second[i];
    });

    [EntryPoint]
    public void ReadsBeforeWriting(int[] first, int[] second, int[] seen, int[] order) => Parallel.For(0, seen.Length, i =>
    {
        int old = second[2 * i];
        first[2 * i] = -1;
        seen[order[i]] = old;
    });

    [EntryPoint]
    public void WritesTwo(int[] first, int[] second) => Parallel.For(0, first.Length, i =>
    {
        int value = second[i];
        first[i] = value + 1;
        if (value % 3 == 0) second[i] = 7;
    });

    // The second array is shorter, and only the flags say so.
    [EntryPoint]
    public void Sometimes(bool[] flags, int[] result) => Parallel.For(0, flags.Length, i =>
    {
        if (flags[i]) result[i] = i;
    });

    [EntryPoint]
    public void Structs(Point[] points, Quad[] quads) => Parallel.For(0, points.Length, i =>
    {
        points[i].Y += points[i].X;
        quads[i] = quads[i] with { D = i };
    });

    [EntryPoint]
    public void GathersStructs(int[] result, Quad[] quads) =>
        Parallel.For(0, result.Length, i => result[i] = quads[i / 2].A + quads[i / 2].D);

    [EntryPoint]
    public void Resident(IntResidentArray a, IntResidentArray b) => Parallel.For(0, (int)a.Count, i => a[i] = 3 * b[i] + a[i]);

    [EntryPoint]
    public void Stages(int[] a, int[] b)
    {
        Parallel.For(0, a.Length, i => b[i] = a[i] + 1);
        Parallel.For(0, a.Length, i => a[i] = b[a.Length - 1 - i]);
        Parallel.For(0, a.Length, i => b[i] += a[i]);
    }

    protected override void Compare()
    {
        foreach (int length in Lengths)
        {
            CompareOffsets(length);
            CompareAliases(length);
            Same($"mixed {length}", kernels =>
            {
                var (wide, flags) = (new double[length], new bool[length]);
                kernels.Mixed(wide, Filled(length, i => (short)(i * 7919)), flags);
                return [wide, flags];
            });
            Same($"sometimes {length}", kernels =>
            {
                int[] result = Numbers(length / 2);
                kernels.Sometimes(Filled(length, i => i % 3 == 0 && i < length / 2), result);
                return [result];
            });
            Same($"structs {length}", kernels =>
            {
                Point[] points = Filled(length, i => new Point(i, 2 * i, 3 * i));
                Quad[] quads = Filled(length, i => new Quad(i, -i, 5, 6));
                int[] sums = new int[length];
                kernels.Structs(points, quads);
                kernels.GathersStructs(sums, quads);
                return [points, quads, sums];
            });
            Same($"resident and staged {length}", kernels =>
            {
                using IntResidentArray a = new(length), b = new(length);
                Numbers(length).CopyTo(b.AsSpan());
                kernels.Resident(a, b);
                kernels.Resident(a, a);
                int[] first = a.AsSpan().ToArray(), second = new int[length];
                kernels.Stages(first, second);
                return [first, second];
            });
        }
    }

    void CompareOffsets(int length)
    {
        foreach (int offset in new[] { 0, 1, 4 })
        {
            Same($"offset {offset}, length {length}", kernels =>
            {
                byte[] bytes = Filled(length + 9, i => (byte)i);
                kernels.Bytes(bytes, Filled(length + 9, i => (byte)(i / 3)), offset, length + offset);
                kernels.Bytes(bytes, bytes, 2 * offset, length);
                int[] first = Numbers(length + 5), second = Numbers(length + 5);
                kernels.Shifted(first, Numbers(length + 9, 2), offset, 3, length);
                kernels.Shifted(second, Numbers(length + 9, 2), 0, offset, length);
                return [bytes, first, second];
            });
        }
    }

    void CompareAliases(int length)
    {
        foreach (bool isSame in new[] { false, true })
        {
            Same($"same {isSame}, length {length}", kernels =>
            {
                int[] a = Numbers(2 * length), b = isSame ? a : Numbers(2 * length, 2);
                int[] early = new int[length], late = new int[length];
                kernels.WritesTwo(a, b);
                kernels.ReadsBeforeWriting(a, b, early, Filled(length, i => length - 1 - i));
                kernels.ReadsAfterWriting(a, b, late);
                return [a, b, early, late];
            });
        }
    }
}
