using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Every transcendental function is within the documented distance of .NET's result, over many magnitudes.
public class UlpBounds : Case
{
    const int Functions = 19, Samples = 20_000, MostUlps = 6;

    static T Apply<T>(int function, T x, T y) where T : System.Numerics.IFloatingPointIeee754<T> => function switch
    {
        0 => T.Sin(x),
        1 => T.Cos(x),
        2 => T.Tan(x),
        3 => T.Asin(x),
        4 => T.Acos(x),
        5 => T.Atan(x),
        6 => T.Atan2(x, y),
        7 => T.Sinh(x),
        8 => T.Cosh(x),
        9 => T.Tanh(x),
        10 => T.Asinh(x),
        11 => T.Acosh(x),
        12 => T.Atanh(x),
        13 => T.Exp(x),
        14 => T.Log(x),
        15 => T.Log2(x),
        16 => T.Log10(x),
        17 => T.Cbrt(x),
        _ => T.Pow(x, y),
    };

    [EntryPoint]
    public static void Run(double[] inputs, double[] doubles, float[] floats) => Parallel.For(0, doubles.Length, i =>
    {
        double x = inputs[i / Functions], y = inputs[^(i / Functions + 1)];
        doubles[i] = Apply(i % Functions, x, y);
        floats[i] = Apply(i % Functions, (float)x, (float)y);
    });

    public override void Check(HybRunner runner)
    {
        var random = new Random(3);
        var inputs = new double[Samples];
        for (int i = 0; i < Samples; i++) inputs[i] = Math.ScaleB(random.NextDouble() * 2 - 1, random.Next(-12, 14));
        double[] want = new double[Samples * Functions], got = new double[want.Length];
        float[] wantFloats = new float[want.Length], gotFloats = new float[want.Length];
        Run(inputs, want, wantFloats);
        runner.Bind(Run)(inputs, got, gotFloats);
        for (int i = 0; i < want.Length; i++)
        {
            Int128 wide = (Int128)BitConverter.DoubleToInt64Bits(want[i]) - BitConverter.DoubleToInt64Bits(got[i]);
            long narrow = (long)BitConverter.SingleToInt32Bits(wantFloats[i]) -
                BitConverter.SingleToInt32Bits(gotFloats[i]);
            if (!want[i].Equals(got[i]) && Int128.Abs(wide) > MostUlps)
                Expect.Same(want[i], got[i], $"function {i % Functions}");
            if (!wantFloats[i].Equals(gotFloats[i]) && Math.Abs(narrow) > MostUlps)
                Expect.Same(wantFloats[i], gotFloats[i], $"function {i % Functions} on float");
        }
    }
}
