// Entry points that translate, but cannot be launched as they are written.
// says: the bare address of a 'int[]'
class Kernels
{
    unsafe struct Large { public fixed byte Bytes[4000]; }
    static unsafe int* kept;

    [EntryPoint] static Span<int> Returns(int[] a) => a; // error HYB0201
    [EntryPoint] static Task<int> Promises() => null; // error HYB0201
    [EntryPoint] static void TooLarge(Large large) { } // error HYB0201
    [EntryPoint] static unsafe void Keeps(int n) { fixed (int* first = new int[n]) kept = first; } // error HYB0108

    [EntryPoint] static unsafe void MayKeep(int n) { if (n > 0) fixed (int* first = new int[n]) kept = first; } // warning HYB0112

    [EntryPoint] static void MayLoop(int[] a) { if (a[threadIdx.x] < 0) Repair(a, 2); }

    static void Repair(int[] a, int depth)
    {
        Parallel.For(0, a.Length, i => a[i] = 0); // warning HYB0112
        if (depth > 0) Repair(a, depth - 1);
    }

    [EntryPoint] static void Blocks(int[] a) => Recurse(a, threadIdx.x);

    static void Recurse(int[] a, int depth)
    {
        Parallel.For(0, a.Length, i => a[i]++); // error HYB0204
        if (depth > 0) Recurse(a, depth - 1);
    }
}
