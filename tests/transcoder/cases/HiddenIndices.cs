// options: --no-tuning
// emits: a[hyb::as_whole(scaled)] = 1
// emits: a[hyb::as_whole(twice)] = 2
// emits: a[hyb::as_whole(large)] = 3
// emits: a[plain] = 4
// emits: return hyb::as_whole(
class Kernels
{
    static int Back(int k) => 9 - 3 * k;

    [EntryPoint]
    static void Run(int[] a, int n, int k)
    {
        int scaled = n - 3 * k, twice = n - k - k, large = int.MaxValue - k + 3, plain = 3 * n - k - 1;
        a[scaled] = 1;
        a[twice] = 2;
        a[large] = 3;
        a[plain] = 4;
        a[Back(k)] = 5;
    }
}
