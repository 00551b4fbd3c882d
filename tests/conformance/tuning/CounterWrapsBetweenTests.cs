using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Tests before and after the step bound the counter, but it wraps and comes back as 32, which no count of steps gives.
public class CounterWrapsBetweenTests : Twin
{
    [EntryPoint]
    public void Run(int[] values, int[] sums) => Parallel.For(0, sums.Length, i =>
    {
        int rounds = 0;
        for (uint k = 0; k < 0xFFFFFFF0;)
        {
            if (k < 100) sums[i] += values[k];
            if (++rounds == 4) break;
            k += 0x55555560;
            if (k >= 0xFFFFFFF0) break;
        }
    });

    protected override void Compare()
    {
        Same("a long array", kernels =>
        {
            int[] sums = new int[3];
            kernels.Run(Numbers(100), sums);
            return [sums];
        });
        Throws<IndexOutOfRangeException>("a short array", kernels => kernels.Run(new int[1], new int[3]));
    }
}
