using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

class VectorAdd
{
    [EntryPoint]
    public static void Run(int n, double[] a, [In] double[] b)
    {
        Parallel.For(0, n, i => a[i] += b[i]);
    }

    static int Main()
    {
        const int n = 16 * 1024 * 1024;
        var random = new Random(1);
        double[] a = new double[n], b = new double[n];
        for (int i = 0; i < n; i++) (a[i], b[i]) = (random.NextDouble(), random.NextDouble());

        // A kernel is still an ordinary method, so calling it gives the result to expect.
        double[] expected = [.. a];
        Run(n, expected, b);

        dynamic kernels = SatelliteLoader.Load().Wrap(new VectorAdd());
        kernels.Run(n, a, b);

        int agreeing = a.AsSpan().CommonPrefixLength(expected);
        if (agreeing < n)
        {
            Console.Error.WriteLine($"a[{agreeing}] is {a[agreeing]}, but .NET gives {expected[agreeing]}");
            return 1;
        }
        Console.WriteLine($"Added {n} doubles; every sum equals .NET's.");
        Console.WriteLine("DONE");
        return 0;
    }
}
