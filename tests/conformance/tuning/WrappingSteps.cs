using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The counter wraps around to 2, which is no multiple of its step.
public class WrappingSteps : Twin
{
    [EntryPoint]
    public void Run(int[] result, int[] values) => Parallel.For(0, result.Length, i =>
    {
        int sum = 0, rounds = 0;
        for (uint k = 0; k < 4294967290u; k += 1431655766u)
        {
            if (k < 64) sum += values[k];
            if (++rounds > 9 + i) break;
        }
        result[i] = sum;
    });

    protected override void Compare() =>
        Throws<IndexOutOfRangeException>("values[2]", kernels => kernels.Run(new int[2], new int[1]));
}
