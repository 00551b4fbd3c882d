// options: --no-tuning
// emits: a[hyb::as_whole(scaled)] = 1
// emits: a[hyb::as_whole(twice)] = 2
// emits: hyb::add(hyb::as_whole(hyb::subtract(2147483647, k)), 3)
// emits: a[plain] = 4
//
// A part is hidden in the function that makes it, and only if some call needs that.
// emits: return hyb::as_whole(hyb::subtract(9, offset))
// emits: hyb::as_whole(hyb::multiply(stride, place))
// emits: return hyb::add(hyb::multiply(row, width), column)
// emits: return hyb::subtract(9, hyb::multiply(3, number))
// emits: a[hyb::as_whole(loaded)] = 7
class Kernels
{
    static int FromEnd(int offset) => 9 - offset;

    static int Along(int start, int stride, int place) => start + stride * place;

    static int Cell(int row, int width, int column) => row * width + column;

    static int NoIndex(int number) => 9 - 3 * number;

    [EntryPoint]
    static void Run(int[] a, int n, int k)
    {
        int scaled = n - 3 * k, twice = n - k - k, large = int.MaxValue - k + 3, plain = 3 * n - k - 1;
        a[scaled] = 1;
        a[twice] = 2;
        a[large] = 3;
        a[plain] = 4;
        a[FromEnd(3 * k)] = 5;
        a[Along(9, -3, k)] = 6;
        a[Cell(k - 1, n, 2)] = NoIndex(k);
        int loaded = a[8];
        a[9] = 0;
        a[loaded] = 7;
    }
}
