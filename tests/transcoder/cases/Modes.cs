// Each kernel gets the cheapest mode that gives .NET's result.
class Kernels
{
    int[] items;
    int count;

    // emits: Kernelsx46Once_kernel, Single, 0
    [EntryPoint] static void Once(int[] a) => a[0]++;

    // emits: Kernelsx46Indexed_kernel, Blocks, 0
    [EntryPoint] static void Indexed(int[] a) => a[threadIdx.x]++;

    // emits: Kernelsx46Fields_kernel, Flat, 0
    [EntryPoint] void Fields() => Parallel.For(0, count, i => items[i] = i);

    // emits: Kernelsx46InHelper_kernel, Flat, 0
    [EntryPoint] static void InHelper(int[] a) => Each(a.Length, i => a[i] = i);
    static void Each(int count, Action<int> body) => Parallel.For(0, count, body);

    // emits: Kernelsx46Nested_kernel, Flat, 0
    [EntryPoint] static void Nested(int[,] a) => Each(4, i => Each(4, j => a[i, j] = i + j));

    // emits: Kernelsx46ReadsOther_kernel, Flat, 0
    [EntryPoint]
    static void ReadsOther(float[] scale, int[] a)
    {
        int factor = (int)scale[0];
        Parallel.For(0, a.Length, i => a[i] *= factor);
    }

    // emits: Kernelsx46MayAlias_kernel, Staged, 0
    [EntryPoint]
    static void MayAlias(int[] scale, int[] a)
    {
        int factor = scale[0];
        Parallel.For(0, a.Length, i => a[i] *= factor);
    }

    // emits: Kernelsx46Counts_kernel, Staged, HYB_NEEDS_HEAP
    [EntryPoint]
    static void Counts(int[] a)
    {
        int total = 0;
        Parallel.For(0, a.Length, i => Interlocked.Add(ref total, a[i]));
        a[0] = total;
    }

    // The other threads could not read the objects' types from the first one's stack.
    // emits: Kernelsx46TestsTypes_kernel, Staged, HYB_NEEDS_HEAP
    [EntryPoint]
    static void TestsTypes(int[] a)
    {
        Mark(a, new Kernels());
        Mark(a, new object());
    }
    static void Mark(int[] a, object item) => Parallel.For(0, a.Length, i => a[i] += item is Kernels ? 1 : 2);

    // emits: Kernelsx46TestsHostType_kernel, Flat, 0
    [EntryPoint]
    static void TestsHostType(int[] a, object item) => Parallel.For(item is Kernels ? 1 : 0, a.Length, i => a[i] = i);
    static void PassesObjects() => TestsHostType([], new Kernels());

    // emits: Kernelsx46Throws_kernel, Flat
    [EntryPoint]
    static void Throws(int n, int[] a)
    {
        if (n < 0) throw new ArgumentException($"bad size {n}");
        Parallel.For(0, n, i => a[i] = i);
    }

    // A fault in the loop comes first in .NET, so nothing behind the loop may overtake it.
    // emits: Kernelsx46ThrowsAfter_kernel, Staged
    [EntryPoint]
    static void ThrowsAfter(int n, int[] a)
    {
        Parallel.For(0, n, i => a[i] = i);
        if (n > 3) throw new ArgumentException();
    }

    // emits: Kernelsx46DividesAfter_kernel, Staged
    [EntryPoint]
    static void DividesAfter(int n, int divisor, int[] a)
    {
        Parallel.For(0, n, i => a[i] = i);
        _ = Quotient(n, divisor);
    }
    static int Quotient(int dividend, int divisor) => dividend / divisor;

    // emits: Kernelsx46Prints_kernel, Staged
    [EntryPoint]
    static void Prints(int n, int[] a)
    {
        if (n < 0)
        {
            Console.WriteLine("bad size");
            throw new ArgumentException();
        }
        Parallel.For(0, n, i => a[i] = i);
    }

    // emits: Kernelsx46Hashes_kernel, Staged
    [EntryPoint]
    static void Hashes(int[] a)
    {
        int hash = new Kernels().GetHashCode();
        Parallel.For(0, a.Length, i => a[i] = hash);
    }

    // emits: Kernelsx46Scratch_kernel, Flat, 0
    [EntryPoint]
    static void Scratch(int[] a) => Parallel.For(0, a.Length, i =>
    {
        int[] small = new int[8];
        small[i & 7] = i;
        a[i] = small[3];
    });
}
