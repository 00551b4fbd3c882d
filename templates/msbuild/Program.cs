using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

class Program
{
    [EntryPoint]
    public static void Add(int n, double[] a, [In] double[] b)
    {
        Parallel.For(0, n, i => a[i] += b[i]);
    }

    static int Main()
    {
        const int n = 1 << 20;
        double[] a = new double[n], b = new double[n];
        for (int i = 0; i < n; i++) (a[i], b[i]) = (i, Math.Sqrt(i));

        // A kernel is still an ordinary method, so calling it gives the result to expect.
        double[] expected = [.. a];
        Add(n, expected, b);

        dynamic kernels = SatelliteLoader.Load().Wrap(new Program());
        kernels.Add(n, a, b);

        bool same = a.SequenceEqual(expected);
        Console.WriteLine(same ? "DONE" : "The kernel's result differs from .NET's.");
        return same ? 0 : 1;
    }
}
