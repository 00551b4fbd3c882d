using System;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Every way to address an array, for each size of element and each length of the last gang. Idle lanes write nothing.
public class OddLengths : Case
{
    public record struct Colour(byte R, byte G, byte B);

    public record struct Particle(double Mass, float Charge, short Kind, bool IsAlive);

    const int Room = 80, Ways = 6;

    static void Copy<T>(int i, int n, T[] from, T[] to, int[] order)
    {
        to[i] = from[i + 1];
        to[Room + n - 1 - i] = from[2 * i];
        to[2 * Room + order[i]] = from[n - i];
        to[3 * Room + i] = from[order[i]];
        // The first lanes are idle, and their index is negative.
        if (i >= 3) to.AsSpan(4 * Room)[i - 3] = from.AsSpan()[i - 3];
        if (i % 3 != 1) to[5 * Room + i] = i % 2 == 0 ? from[n] : from[i];
    }

    [EntryPoint]
    public static void Run(int n, int[] order, sbyte[][] a, ushort[][] b, float[][] c, long[][] d, bool[][] e,
        Colour[][] f, Particle[][] g) => Parallel.For(0, n, i =>
    {
        Copy(i, n, a[0], a[1], order);
        Copy(i, n, b[0], b[1], order);
        Copy(i, n, c[0], c[1], order);
        Copy(i, n, d[0], d[1], order);
        Copy(i, n, e[0], e[1], order);
        Copy(i, n, f[0], f[1], order);
        Copy(i, n, g[0], g[1], order);
    });

    [EntryPoint]
    public static void Edges(long from, long to, long[] seen) => Parallel.For(from, to, i => seen[i - from] += i);

    [EntryPoint]
    public static void Blend(int n, byte[] target, byte[] first, short[] second) =>
        Parallel.For(1, n, i => target[i] = (byte)Math.Max(first[i] * 3 + second[i - 1] >> 2, n));

    static T[][] Pair<T>(Func<int, T> make) =>
        [[.. Enumerable.Range(0, 2 * Room).Select(make)], [.. Enumerable.Range(-7, Ways * Room).Select(make)]];

    static T[][] Numbers<T>() where T : INumber<T> => Pair(k => T.CreateTruncating(k * 0x9E37_79B9_7F4AL));

    static dynamic[] Arrays() =>
    [
        Numbers<sbyte>(), Numbers<ushort>(), Numbers<float>(), Numbers<long>(), Pair(k => k % 3 == 0),
        Pair(k => new Colour((byte)k, (byte)~k, (byte)(k * 7))),
        Pair(k => new Particle(k / 3.0, -k, (short)(k * 999), k % 2 == 0)),
    ];

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        for (int n = 0; n < Room; n++)
        {
            int[] order = [.. Enumerable.Range(0, n).OrderBy(k => k * 37 % 11)];
            dynamic[] want = Arrays(), got = Arrays();
            Run(n, order, want[0], want[1], want[2], want[3], want[4], want[5], want[6]);
            kernels.Run(n, order, got[0], got[1], got[2], got[3], got[4], got[5], got[6]);
            for (int k = 0; k < want.Length; k++) Expect.Same(want[k][1], got[k][1], $"array {k} of {n}");
        }
        foreach (int n in new[] { 0, 33, 9001 })
        {
            byte[] want = [.. Enumerable.Range(0, n + 1).Select(k => (byte)(k * 7))], got = [.. want];
            short[] second = [.. Enumerable.Range(0, n).Select(k => (short)(k * 999))];
            Blend(n, want, want, second);
            kernels.Blend(n, got, got, second);
            Expect.Same(want, got, $"blend of {n}");
        }
        foreach (long from in new[] { -20, int.MaxValue - 20L, uint.MaxValue - 20L, long.MaxValue - 301 })
        {
            long[] want = new long[301], got = new long[301];
            Edges(from, from + 301, want);
            kernels.Edges(from, from + 301, got);
            Expect.Same(want, got, $"from {from}");
        }
    }
}
