using System;
using Hybridizer.Runtime.CUDAImports;

// Each flavor gets its own headers and native names, and runs the C# body where it is given no name.
[IntrinsicIncludeCUDA("<math_constants.h>"), IntrinsicIncludeOMP("<signal.h>")]
public class FlavorHeaders : Case
{
    [IntrinsicConstant("CUDART_TWO_TO_23_F", Flavor = (int)HybridizerFlavor.CUDA), IntrinsicConstant("SIGTERM")]
    static int Marker => 0;

    [IntrinsicFunction("__lowhigh2highlow", (int)HybridizerFlavor.CUDA)]
    static half2 Swap(half2 pair) => new(pair.y, pair.x);

    [IntrinsicFunction("__float2half", (int)HybridizerFlavor.CUDA)]
    static half Narrow(float value) => new(value);

    [EntryPoint]
    public static void Evaluate(half2 pair, float[] results)
    {
        half2 swapped = Swap(pair);
        (results[0], results[1], results[2], results[3]) = (swapped.x, swapped.y, Narrow(results[2]), Marker);
    }

    public override void Check(HybRunner runner)
    {
        float[] results = [0, 0, 0.1f, 0];
        runner.Bind(Evaluate)(new half2(1, 2), results);
        Expect.Same([2, 1, (float)(Half)0.1f, runner.Flavor == "CUDA" ? 1 << 23 : 15], results);
    }
}
