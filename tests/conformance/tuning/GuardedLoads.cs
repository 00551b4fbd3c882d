using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The load is the same in each iteration, but must stay behind its test: its address may be far outside the array.
public class GuardedLoads : Twin
{
    [EntryPoint]
    public void Run(float[,] result, IntResidentArray table, int at) => Parallel.For(0, result.GetLength(0), i =>
        result[i, 2] = at >= 0 && at < (int)table.Count ? (byte)table[at] : (byte)i);

    protected override void Compare()
    {
        using var table = new IntResidentArray(4);
        table[3] = 77;
        foreach (int at in new[] { 3, 4, -1, int.MaxValue, int.MinValue })
        {
            Same($"at {at}", kernels =>
            {
                var result = new float[1025, 3];
                kernels.Run(result, table, at);
                return [Filled(1025, i => result[i, 2])];
            });
        }
    }
}
