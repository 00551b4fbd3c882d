// options: --no-tuning
// emits: uint32_t(i) < hyb::separately(uint32_t(n))
// emits: hyb::separately(uint32_t(i)) < 100u
// emits: Kernels_Less(hyb::separately(uint32_t(i)), u)
// emits: i < hyb::separately(int32_t(u))
// emits: if (i < n)
// emits: first < second
class Kernels
{
    static bool Less(uint first, uint second) => first < second;

    [EntryPoint]
    static void Run(int[] a, int i, int n, uint u)
    {
        if (i < n) a[0]++;
        if ((uint)i < (uint)n) a[1]++;
        if ((uint)i < 100) a[2]++;
        if (Less((uint)i, u)) a[3]++;
        if (i < (int)u) a[4]++;
    }
}
