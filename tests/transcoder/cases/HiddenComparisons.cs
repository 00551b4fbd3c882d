// The tests of ordinary loops stay as they are, so that nvcc can unroll those.
// options: --no-tuning
// never: (plain, n)
// never: (back, 0)
// emits: bounded <= 90;
// emits: strided < n;
// emits: if (plain < 16)
//
// Counters that may wrap around, also in another function, are hidden from ptxas too.
// emits: hyb::less_equal(hyb::uncounted(down), uint32_t(n))
// emits: hyb::less(hyb::uncounted(pair), n)
// emits: hyb::less_equal(hyb::uncounted(inclusive), n)
// emits: hyb::less_equal(hyb::uncounted(value), hyb::uncounted(limit))
//
// emits: if (hyb::greater(back, n))
// emits: if (hyb::less(i, n))
// emits: if (hyb::less(uint32_t(i), 100u))
// emits: if (hyb::greater(x, -1.0f))
// emits: hyb::unrelated(i) == 1
// emits: switch (hyb::selector(i))
class Kernels
{
    static bool IsAtMost(int value, int limit) => value <= limit;

    [EntryPoint]
    static void Loops(int[] a, int n)
    {
        for (int plain = 0; plain < n; plain++)
            if (plain < 16) a[plain]++;
        for (int back = n; back >= 0; back--)
            if (back > n) a[back]++;
        for (int bounded = n; bounded <= 90; bounded += 3) a[bounded]++;
        for (int strided = threadIdx.x; strided < n; strided += blockDim.x) a[strided]++;
        for (uint down = (uint)n; down <= (uint)n; down--) a[down]++;
        for (int pair = 0; pair < n; pair += 2) a[pair]++;
        for (int inclusive = 0; inclusive <= n; inclusive++) a[inclusive]++;
        for (int helped = 0; IsAtMost(helped, n); helped++) a[helped]++;
    }

    [EntryPoint]
    static void Branches(int[] a, int i, int n, float x)
    {
        if (i < n) a[0]++;
        if ((uint)i < 100) a[1]++;
        if (x > -1) a[2]++;
        if (i == 1) a[3]++;
        switch (i)
        {
            case 0: a[4]++; break;
            case 1: a[5]++; break;
            case 2: a[6]++; break;
        }
    }
}
