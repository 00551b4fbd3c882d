using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Bind gives a typed delegate that allocates nothing, for any entry point, with its own shape if wanted.
public class BoundLaunches : Case
{
    int offset = 5;

    [EntryPoint]
    public static void Add(int n, double[] a, [In] double[] b) => Parallel.For(0, n, i => a[i] += b[i]);

    [EntryPoint]
    public void Shift(Span<int> values, FloatResidentArray weights)
    {
        for (int i = 0; i < values.Length; i++) values[i] += offset + (int)weights[i];
    }

    [EntryPoint]
    public static void Shape(int[] seen)
    {
        if (threadIdx.x == 0 && blockIdx.x == 0) (seen[0], seen[1]) = (gridDim.x, blockDim.x);
    }

    public override void Check(HybRunner runner)
    {
        const int n = 100, repeats = 50;
        double[] a = new double[n], b = [.. Enumerable.Range(0, n).Select(i => i * 0.5)];
        int[] values = [1, 2, 3];
        using var weights = new FloatResidentArray(3) { [1] = 100 };
        var add = runner.Bind(Add);
        var shift = runner.Bind(Shift);
        add(n, a, b);
        shift(values, weights);
        offset = 1;

        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int launch = 0; launch < repeats; launch++)
        {
            add(n, a, b);
            shift(values, weights);
        }
        Expect.Same(0, GC.GetAllocatedBytesForCurrentThread() - before, "bytes allocated by launches");
        Expect.Same([.. b.Select(x => x * (repeats + 1))], a, "sums");
        Expect.Same([6 + repeats, 107 + 101 * repeats, 8 + repeats], values, "shifted values");

        var own = runner.Bind(Shape, 3, 7);
        var following = runner.Bind(Shape);
        runner.SetDistrib(2, 5);
        int[] seen = new int[2];
        own(seen);
        Expect.Same([3, 7], seen, "a shape of its own");
        following(seen);
        Expect.Same([2, 5], seen, "the runner's shape");
    }
}
