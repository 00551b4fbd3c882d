using System;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Each argument reaches its own parameter, whatever the sizes and alignments of the ones before it.
public class MixedWidthArguments : Case
{
    public record struct Triple(byte A, byte B, byte C);

    public record struct Tailed(long Wide, byte Tail);

    public record struct Mixed(float Single, int Whole, double Double);

    [EntryPoint]
    public static void Scalars(
        bool a, bool b, double[] results, byte c, double d, sbyte e, long f,
        char g, float h, short j, uint k, bool l, ushort m, float p, int q)
    {
        Parallel.For(0, results.Length, i =>
        {
            results[i] = i switch
            {
                0 => a ? 1 : 0,
                1 => b ? 1 : 0,
                2 => c,
                3 => d,
                4 => e,
                5 => f,
                6 => g,
                7 => h,
                8 => j,
                9 => k,
                10 => l ? 1 : 0,
                11 => m,
                12 => p,
                _ => q,
            };
        });
    }

    [EntryPoint]
    public static void Structs(byte a, Triple b, Tailed c, byte d, double[] results, Triple e, Mixed f, Tailed g)
    {
        Parallel.For(0, results.Length, i =>
        {
            results[i] = i switch
            {
                0 => a,
                1 => b.A,
                2 => b.B,
                3 => b.C,
                4 => c.Wide,
                5 => c.Tail,
                6 => d,
                7 => e.A,
                8 => e.C,
                9 => f.Single,
                10 => f.Whole,
                11 => f.Double,
                12 => g.Wide,
                _ => g.Tail,
            };
        });
    }

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        double[] want = new double[14], got = new double[14];
        foreach (bool flag in new[] { false, true })
        {
            Scalars(flag, !flag, want, 201, 0.1, -5, -1L << 45,
                '\uE000', 2.5f, -300, 4_000_000_000, flag, 60_000, -0f, -9);
            kernels.Scalars(flag, !flag, got, (byte)201, 0.1, (sbyte)-5, -1L << 45,
                '\uE000', 2.5f, (short)-300, 4_000_000_000, flag, (ushort)60_000, -0f, -9);
            Expect.Same(want, got, $"scalars (flag={flag})");
        }

        Triple low = new(1, 2, 3), high = new(253, 254, 255);
        Tailed first = new(1L << 50, 130), last = new(-77, 9);
        Mixed mixed = new(0.3f, -123_456, 1e100);
        Structs(250, low, first, 17, want, high, mixed, last);
        kernels.Structs((byte)250, low, first, (byte)17, got, high, mixed, last);
        Expect.Same(want, got, "structs");
    }
}
