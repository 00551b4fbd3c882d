using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The guard needs `n / 2`, which is computed in an inner loop that then gets a second version.
public class GuardValueLeavesLoop : Case
{
    [EntryPoint]
    public static void Run(int[] result, int[] values, int count, int n, bool negates) => Parallel.For(0, count, i =>
    {
        int sum = 0;
        for (int k = 0; k < n / 2; k++)
        {
            if (negates) sum -= values[k];
            else sum += values[k + i];
        }
        result[i + n / 2 * 3] = sum;
    });

    public override void Check(HybRunner runner)
    {
        int[] want = new int[20], got = new int[20], values = Enumerable.Range(0, 20).ToArray();
        Run(want, values, 3, 8, false);
        runner.Wrap(this).Run(got, values, 3, 8, false);
        Expect.Same(want, got);
    }
}
