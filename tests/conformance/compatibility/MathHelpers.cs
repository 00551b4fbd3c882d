using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// HybMath and FastMath, in kernels and in direct calls.
public class MathHelpers : Case
{
    [EntryPoint]
    public static void Evaluate(double x, float y, double[] results)
    {
        results[0] = HybMath.Expm1(x * 1e-12) * 1e12;
        results[1] = HybMath.Rsqrt(x * 8) + HybMath.Mod(7, x * 2) + HybMath.Fabs(-x) + HybMath.Pow(x, 3);
        results[2] = HybMath.Ceil(y) + HybMath.Floor(y) + HybMath.Abs(-y) + HybMath.Sqrt(y * 8) + HybMath.Mod(5, y * 6);
        results[3] = FastMath.sinf(y - y) + FastMath.expf(y - y) + HybMath.InvErfC(y * 2);
    }

    [EntryPoint]
    public static void Invert(double[] values) =>
        Parallel.For(0, values.Length, i => values[i] = HybMath.InvErfC(values[i]));

    public override void Check(HybRunner runner)
    {
        double[] want = [2 + 2e-12, 9.25, 2.5, 1], results = new double[4];
        runner.Bind(Evaluate)(2, 0.5f, results);
        Expect.Close(want, results, 1e-14);
        Evaluate(2, 0.5f, results);
        Expect.Close(want, results, 1e-14, "on the host");

        double[] values =
            [0.4795001221869535, 1.8427007929497148, 0.004677734981047265, 2.088487583762545e-45, 1, 0, 2, 3];
        double[] roots = [0.5, -1, 2, 10, 0, double.PositiveInfinity, double.NegativeInfinity, double.NaN];
        double[] onHost = [.. values];
        Invert(onHost);
        runner.Bind(Invert)(values);
        Expect.Close(roots, onHost, 1e-14, "InvErfC on the host");
        Expect.Close(roots, values, 1e-14, "InvErfC");
    }
}
