class Kernels
{
    [EntryPoint]
    static void Saxpy(float a, [In] float[] x, float[] y) => Parallel.For(0, y.Length, i => y[i] += a * x[i]);
}
