// options: --no-tuning
// emits: down -= hyb::opaque(1u)
// emits: hyb::add(pair, hyb::opaque(2))
// emits: hyb::add(inclusive, hyb::opaque(1))
// emits: hyb::add(plain, 1)
// emits: hyb::subtract(back, 1)
// emits: hyb::add(bounded, 3)
// emits: hyb::add(strided, int32_t(blockDim.x))
class Kernels
{
    [EntryPoint]
    static void Run(int[] a, int n)
    {
        for (uint down = (uint)n; down <= (uint)n; down--) a[down]++;
        for (int pair = 0; pair < n; pair += 2) a[pair]++;
        for (int inclusive = 0; inclusive <= n; inclusive++) a[inclusive]++;
        for (int plain = 0; plain < n; plain++) a[plain]++;
        for (int back = n; back >= 0; back--) a[back]++;
        for (int bounded = n; bounded <= 90; bounded += 3) a[bounded]++;
        for (int strided = threadIdx.x; strided < n; strided += blockDim.x) a[strided]++;
    }
}
