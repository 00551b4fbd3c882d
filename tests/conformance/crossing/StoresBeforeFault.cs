// After a fault, arrays have all that the kernel stored, and their old values elsewhere.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class StoresBeforeFault : Case
{
    const int Old = -7;

    [EntryPoint]
    static void Fill(int[] a, int bad) => Parallel.For(0, a.Length, i =>
    {
        a[i] = i;
        if (i == bad) throw new InvalidOperationException();
    });

    [EntryPoint]
    static void Gather(int[] a, int[] values, int[] indices) =>
        Parallel.For(0, a.Length, i => a[i] = values[indices[i]]);

    [EntryPoint]
    static void FillAndAdd(int[] a, int[] sums, int[] divisors) => Parallel.For(0, a.Length, i =>
    {
        a[i] = i;
        sums[i] += 6 / divisors[i];
    });

    [EntryPoint]
    static void FillAndCount(int[] a, int[] count, int[] divisors) => Parallel.For(0, a.Length, i =>
    {
        a[i] = i / divisors[i];
        Interlocked.Increment(ref count[0]);
    });

    [EntryPoint]
    static void FillBoth(int[] a, IntResidentArray visits, int[] divisors) => Parallel.For(0, a.Length, i =>
    {
        a[i] = i / divisors[i];
        visits[i]++;
    });

    [EntryPoint]
    static void InOrder(int[] a, ref int done)
    {
        for (int i = 0; ; i += 1000) a[i] = done++;
    }

    delegate void InOrderKernel(int[] a, ref int done);

    static int[] Repeated(int value, int count) => Enumerable.Repeat(value, count).ToArray();

    static void ExpectEach(int count, Func<int, bool> isRight, string what) =>
        Expect.Same(0, Enumerable.Range(0, count).Count(i => !isRight(i)), $"wrong elements of {count} after {what}");

    public override void Check(HybRunner runner)
    {
        // Packed, in chunks, and overlapped with the kernel.
        foreach (int n in new[] { 5001, 200_001, 3_000_001 })
        {
            int bad = n / 8 * 4 + 2;
            int[] a = Repeated(Old, n), divisors = Repeated(1, n), counting = Enumerable.Range(0, n).ToArray();
            divisors[bad] = 0;
            Expect.Throws<InvalidOperationException>(() => runner.Bind(Fill)(a, bad));
            ExpectEach(n, i => a[i] == i || (a[i] == Old && i != bad), nameof(Fill));

            int[] indices = [.. counting];
            (a, indices[bad]) = (Repeated(Old, n), -1);
            Expect.Throws<IndexOutOfRangeException>(() => runner.Bind(Gather)(a, counting, indices));
            ExpectEach(n, i => a[i] == Old || (a[i] == i && i != bad), nameof(Gather));

            int[] sums = Repeated(1, n);
            a = Repeated(Old, n);
            Expect.Throws<DivideByZeroException>(() => runner.Bind(FillAndAdd)(a, sums, divisors));
            ExpectEach(n, i => (a[i], sums[i]) == (i, i == bad ? 1 : 7) || (i != bad && (a[i], sums[i]) == (Old, 1)),
                nameof(FillAndAdd));

            int[] count = [0];
            a = Repeated(Old, n);
            Expect.Throws<DivideByZeroException>(() => runner.Bind(FillAndCount)(a, count, divisors));
            Expect.Same(a.Count(x => x != Old), count[0], $"count of {n}");

            using var visits = new IntResidentArray(n);
            a = Repeated(Old, n);
            Expect.Throws<DivideByZeroException>(() => runner.Bind(FillBoth)(a, visits, divisors));
            ExpectEach(n, i => (a[i], visits[i]) == (i, 1) || (a[i], visits[i]) == (Old, 0), nameof(FillBoth));

            int done = 0;
            a = Repeated(Old, n);
            Expect.Throws<IndexOutOfRangeException>(() => runner.Bind<InOrderKernel>(InOrder)(a, ref done));
            Expect.Same(n / 1000 + 2, done, "steps");
            ExpectEach(n, i => a[i] == (i % 1000 == 0 ? i / 1000 : Old), nameof(InOrder));
        }
    }
}
