// Locals get variables of their names, and the launch is planned as without them.
// options: --debuggable
// emits: int32_t value{};
// emits: int32_t k{};
// emits: hyb::keep_in_memory(&k);
// never: k_2
// never: tuned
// kernel: Kernels_Run Flat
class Kernels
{
    [EntryPoint]
    static void Run(int[] a, int count) => Parallel.For(0, count, i =>
    {
        int value = a[i] + a[i + 1];
        for (int k = 0; k < count; k++) value += k;
        for (int k = 1; k < count; k++) value *= k;
        a[i] = value; // warning HYB0307
    });
}
