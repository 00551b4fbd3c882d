using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A delegate made on the host can be called in a kernel, with what it captured; one that cannot be is refused.
public class DelegateArguments : Case
{
    sealed class Scaler(int factor)
    {
        public int Apply(int x) => x * factor;
    }

    static int Square(int x) => x * x;

    [EntryPoint]
    public static void Map(int[] values, Func<int, int> function) =>
        Parallel.For(0, values.Length, i => values[i] = function(values[i]));

    [EntryPoint]
    public static void Swap(Func<int, int>[] pair) => (pair[0], pair[1]) = (pair[1], pair[0]);

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        int[] table = [5, 6, 7];
        Func<int, int>[] functions = [Square, x => x + 1, x => table[x % 3], new Scaler(-4).Apply];
        for (int which = 0; which < functions.Length; which++)
        {
            int[] want = [1, 2, 3], got = [1, 2, 3];
            Map(want, functions[which]);
            kernels.Map(got, functions[which]);
            Expect.Same(want, got, $"function {which}");
        }

        Func<int, int>[] pair = [functions[0], functions[3]];
        kernels.Swap(pair);
        Expect.Same([functions[3], functions[0]], pair, "delegates that the kernel moved");
        kernels.Map(table, functions[0] + functions[1]);
        Expect.Same([6, 7, 8], table, "the last of several targets gives the result");
    }
}
