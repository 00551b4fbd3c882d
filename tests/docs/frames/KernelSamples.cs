using Hybridizer.Runtime.CUDAImports;
using static Samples;

// sample: kernel-language.md#intrinsics-and-your-own-headers.1.csharp

// The samples of code in kernels.
static class KernelSamples
{
    // sample: kernel-language.md#constant-memory.1.csharp
    static float[] LoadWeights() => [8];

    // sample: interop.md#opengl-and-surfaces.1.csharp

    [EntryPoint]
    static void Dot(float[] x, float[] y, float[] total)
    {
        // sample: kernel-language.md#local-state-ranges-and-options.1.csharp
    }

    [EntryPoint]
    static void SumWarp(int[] total)
    {
        int sum = threadIdx.x;
        // sample: kernel-language.md#warps-tiles-and-grids.1.csharp
    }

    [EntryPoint]
    static void Combine(float[] sums, int[] places)
    {
        float mine = 1;
        bool keeps = threadIdx.x % 2 == 0;
        // sample: primitives.md#tiles-and-blocks.1.csharp
        (sums[threadIdx.x], places[threadIdx.x]) = (sum, place);
    }

    [EntryPoint]
    static void Simulate(int paths, ulong seed, double start, double drift, double volatility, double[] ends)
    {
        // sample: primitives.md#random-numbers.1.csharp
    }

    [EntryPoint]
    static void Read(float[] results)
    {
        results[0] = Taps[1] * Weights[0];
        Native.Shade(new float4 { z = 7 }, ref results[1]);
        results[2] = Native.CountOnes(7);
    }

    [EntryPoint]
    static void Paint(cudaSurfaceObject_t surface) => Write(default, surface, 0, 0);

    public static void Check()
    {
        HybRunner runner = HybRunner.Cuda();
        int[] total = [0], places = new int[64];
        runner.Bind(SumWarp, 1, 64)(total);
        Expect(63 * 64 / 2, total[0]);

        float[] sums = new float[64], results = new float[3];
        runner.Bind(Combine, 1, 64)(sums, places);
        Expect((64, 2), (sums[36], places[36]));

        double[] want = new double[8], got = new double[8];
        Simulate(8, 1, 100, 0.01, 0.2, want);
        runner.Bind(Simulate)(8, 1, 100, 0.01, 0.2, got);
        Expect(true, want.Zip(got).All(pair => Math.Abs(pair.First - pair.Second) < 1e-9));

        float[] product = [0];
        runner.Bind(Dot)([1, 2, 3], [4, 5, 6], product);
        Expect(32, product[0]);

        runner.Bind(Read)(results);
        Expect((4, 7, 3), (results[0], results[1], results[2]));
    }
}
