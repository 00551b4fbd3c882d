using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A kernel that reads a thread index runs on every thread, and its parallel loops still end before what depends on them.
public class JoinsInBlockKernels : Case
{
    static int Zero() => threadIdx.x < 0 ? 1 : 0;

    [EntryPoint]
    public static void Reversed(int[] a, int[] b)
    {
        Parallel.For(0, a.Length, i => a[i] = 3 * i + Zero());
        Parallel.For(0, a.Length, i => b[i] = a[a.Length - 1 - i]);
    }

    [EntryPoint]
    public static void Stepped(int[] a, int[] b)
    {
        for (int step = 0; step < 5; step++)
        {
            Parallel.For(0, a.Length, i => b[i] = a[(i + 1) % a.Length] + i + Zero());
            (a, b) = (b, a);
        }
    }

    [EntryPoint]
    public static void Around(int[] a, int[] b)
    {
        b[0] = 7;
        Parallel.For(0, a.Length, i => Interlocked.Add(ref b[0], i + Zero()));
        if (threadIdx.x + blockIdx.x == 0) b[1] = b[0];
    }

    [EntryPoint]
    public static void ElementByElement(int[] a, int[] b)
    {
        Parallel.For(0, a.Length, i => a[i] = i + Zero());
        Parallel.For(0, a.Length, i => b[i] = 2 * a[i]);
    }

    public override void Check(HybRunner runner)
    {
        foreach (var kernel in new Action<int[], int[]>[] { Reversed, Stepped, Around, ElementByElement })
        {
            Compare(kernel, runner.Bind(kernel));
            Compare(kernel, runner.Bind(kernel, 7, 64));
        }
        Compare(ElementByElement, runner.Bind(ElementByElement, 50_000, 64));
        Expect.Throws<ArgumentException>(() => Compare(Reversed, runner.Bind(Reversed, 50_000, 64)),
            "JoinsInBlockKernels.cs(14,", "smaller grid");
    }

    static void Compare(Action<int[], int[]> direct, Action<int[], int[]> launch)
    {
        int[][] want = [new int[5000], new int[5000]], got = [new int[5000], new int[5000]];
        direct(want[0], want[1]);
        launch(got[0], got[1]);
        Expect.Same([.. want[0], .. want[1]], [.. got[0], .. got[1]], direct.Method.Name);
    }
}
