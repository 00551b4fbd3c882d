using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// A barrier that inlining proves dead leaves every thread of the block to run.
public class BarrierFoldedAway : Case
{
    static uint Mix(uint value, bool inverts, bool synchronises)
    {
        for (int k = 0; k < 4; k++)
        {
            value = value * 3 + 1;
            if (synchronises) CUDAIntrinsics.__syncthreads();
            if (inverts) value = ~value / (value | 1);
            value ^= value >> 3;
            value += value * value;
        }
        return value;
    }

    [EntryPoint]
    public static void Free(uint[] result, bool inverts)
    {
        int i = threadIdx.x + blockIdx.x * blockDim.x;
        result[i] = Mix((uint)i, inverts, false) | 1;
    }

    [EntryPoint]
    public static void Bound(uint[] result, bool inverts) => result[threadIdx.x] = Mix(1, inverts, true);

    public override void Check(HybRunner runner)
    {
        uint[] got = new uint[128];
        runner.SetDistrib(2, 64).Wrap(this).Free(got, true);
        Expect.Same(128, got.Count(value => value != 0), "threads that ran");
    }
}
