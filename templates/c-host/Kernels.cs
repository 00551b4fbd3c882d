using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

static class Kernels
{
    [EntryPoint]
    public static void Add(double[] a, [In] double[] b)
    {
        Parallel.For(0, a.Length, i => a[i] += b[i]);
    }
}
