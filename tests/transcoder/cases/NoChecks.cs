// options: --no-checks
// never: check_
// never: hyb::fault
class Kernels
{
    [EntryPoint]
    static void Run(int[] a, Span<int> b, int[,] c, FloatResidentArray d) => d[1] = checked(a[0] + b[1] / c[2, 3]);
}
