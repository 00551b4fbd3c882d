// Each kernel gets the cheapest mode that gives .NET's result.
class Kernels
{
    int[] items;
    int count;

    // kernel: Kernels_Once Single
    [EntryPoint] static void Once(int[] a) => a[0]++;

    // kernel: Kernels_Indexed Blocks
    [EntryPoint] static void Indexed(int[] a) => a[threadIdx.x]++;

    // kernel: Kernels_Fields Flat
    [EntryPoint] void Fields() => Parallel.For(0, count, i => items[i] = i);

    // kernel: Kernels_InHelper Flat
    [EntryPoint] static void InHelper(int[] a) => Each(a.Length, i => a[i] = i);
    static void Each(int count, Action<int> body) => Parallel.For(0, count, body);

    // kernel: Kernels_Nested Flat
    [EntryPoint] static void Nested(int[,] a) => Each(4, i => Each(4, j => a[i, j] = i + j));

    // kernel: Kernels_ReadsOther Flat
    [EntryPoint]
    static void ReadsOther(float[] scale, int[] a)
    {
        int factor = (int)scale[0];
        Parallel.For(0, a.Length, i => a[i] *= factor);
    }

    // kernel: Kernels_MayAlias Staged
    [EntryPoint]
    static void MayAlias(int[] scale, int[] a)
    {
        int factor = scale[0];
        Parallel.For(0, a.Length, i => a[i] *= factor);
    }

    // kernel: Kernels_Counts Staged; heap
    [EntryPoint]
    static void Counts(int[] a)
    {
        int total = 0;
        Parallel.For(0, a.Length, i => Interlocked.Add(ref total, a[i]));
        a[0] = total;
    }

    // The other threads could not read the objects' types from the first one's stack.
    // kernel: Kernels_TestsTypes Staged; heap
    [EntryPoint]
    static void TestsTypes(int[] a)
    {
        Mark(a, new Kernels());
        Mark(a, new object());
    }
    static void Mark(int[] a, object item) => Parallel.For(0, a.Length, i => a[i] += item is Kernels ? 1 : 2);

    // kernel: Kernels_TestsHostType Flat
    [EntryPoint]
    static void TestsHostType(int[] a, object item) => Parallel.For(item is Kernels ? 1 : 0, a.Length, i => a[i] = i);
    static void PassesObjects() => TestsHostType([], new Kernels());

    // kernel: Kernels_Throws Flat; heap, output
    [EntryPoint]
    static void Throws(int n, int[] a)
    {
        if (n < 0) throw new ArgumentException($"bad size {n}");
        Parallel.For(0, n, i => a[i] = i);
    }

    // A fault in the loop comes first in .NET, so nothing behind the loop may overtake it.
    // kernel: Kernels_ThrowsAfter Staged
    [EntryPoint]
    static void ThrowsAfter(int n, int[] a)
    {
        Parallel.For(0, n, i => a[i] = i);
        if (n > 3) throw new ArgumentException();
    }

    // kernel: Kernels_DividesAfter Staged
    [EntryPoint]
    static void DividesAfter(int n, int divisor, int[] a)
    {
        Parallel.For(0, n, i => a[i] = i);
        _ = Quotient(n, divisor);
    }
    static int Quotient(int dividend, int divisor) => dividend / divisor;

    // kernel: Kernels_Prints Staged; output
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

    // kernel: Kernels_Hashes Staged; heap
    [EntryPoint]
    static void Hashes(int[] a)
    {
        int hash = new Kernels().GetHashCode();
        Parallel.For(0, a.Length, i => a[i] = hash);
    }

    // kernel: Kernels_Scratch Flat
    [EntryPoint]
    static void Scratch(int[] a) => Parallel.For(0, a.Length, i =>
    {
        int[] small = new int[8];
        small[i & 7] = i;
        a[i] = small[3];
    });
}
