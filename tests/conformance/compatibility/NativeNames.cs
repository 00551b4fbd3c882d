using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// CUDA's function names resolve on every flavor, whatever the C# bodies say.
public class NativeNames : Case
{
    [IntrinsicFunction("sqrtf")] static float Sqrt(float x) => -1;
    [IntrinsicFunction("rsqrtf")] static float Rsqrt(float x) => throw new NotImplementedException();
    [IntrinsicFunction("fabsf")] static float Abs(float x) => -1;
    [IntrinsicFunction("expf")] static float Exp(float x) => -1;
    [IntrinsicFunction("logf")] static float Log(float x) => -1;
    [IntrinsicFunction("acosf")] static float Acos(float x) => -1;
    [IntrinsicFunction("atan2f")] static float Atan2(float y, float x) => -1;
    [IntrinsicFunction("sincosf")] static void SinCos(float x, out float sine, out float cosine) => sine = cosine = -1;
    [IntrinsicFunction("__expf")] static float FastExp(float x) => -1;
    [IntrinsicFunction("__logf")] static float FastLog(float x) => -1;
    [IntrinsicFunction("__fdividef")] static float Divide(float x, float y) => -1;
    [IntrinsicFunction("atomicAdd")] static float Add(ref float sum, float term) => -1;
    [IntrinsicFunction("atomicAdd")] static void Add(ref int sum, int term) { }
    [IntrinsicFunction("atomicMax")] static int Max(ref int most, int value) => -1;
    [IntrinsicFunction("clock")] static long Clock() => -1;
    [IntrinsicFunction("printf")] static int Print(string format, int value) => -1;
    [IntrinsicFunction("__trap")] static void Trap() { }
    [IntrinsicFunction("__syncthreads")] static void Barrier() { }
    [IntrinsicFunction("make_float4")] static float4 Make(float x, float y, float z, float w) => default;
    [IntrinsicFunction("in_no_header", GenerateSource = true)] static float Generated(float x) => 3 * x;
    [IntrinsicConstant("sizeof(double)")] static readonly int DoubleSize = -1;

    [EntryPoint]
    public static void Evaluate(float x, float[] results)
    {
        SinCos(x, out float sine, out results[0]);
        float[] values =
        [
            sine, Sqrt(x), Rsqrt(x), Abs(-x), Exp(x), Log(x), Acos(x), Atan2(x, 2), FastExp(x), FastLog(x),
            Divide(x, 4), Make(1, 2, x, 4).z, Clock() != -1 ? 1 : 0, Print("printf wrote %d\n", 42) > 0 ? 1 : 0,
            Generated(x), DoubleSize,
        ];
        for (int i = 0; i < values.Length; i++) results[i + 1] = values[i];
        Barrier();
    }

    [EntryPoint]
    public static void Gather(float[] sum, int[] counts) => Parallel.For(0, 10000, i =>
    {
        Add(ref sum[0], 0.5f);
        Add(ref counts[0], 2);
        Max(ref counts[1], i);
        if (counts.Length > 2) Trap();
    });

    public override void Check(HybRunner runner)
    {
        const float x = 0.25f;
        float[] results = new float[17], sum = [0];
        runner.Bind(Evaluate, 1, 1)(x, results);
        Expect.Close(
        [
            MathF.Cos(x), MathF.Sin(x), 0.5f, 2, x, MathF.Exp(x), MathF.Log(x), MathF.Acos(x), MathF.Atan2(x, 2),
            MathF.Exp(x), MathF.Log(x), x / 4, x, 1, 1, 3 * x, 8,
        ], results, 1e-5);

        int[] counts = [0, 0];
        runner.Bind(Gather)(sum, counts);
        Expect.Same((5000f, 20000, 9999), (sum[0], counts[0], counts[1]), "atomics");
        // On a GPU a trap ends the use of CUDA by the whole process.
        if (runner.Flavor != "CUDA")
            ClearErrors.Throws<InvalidOperationException>(() => runner.Bind(Gather)(sum, new int[3]), "__trap");
    }
}
