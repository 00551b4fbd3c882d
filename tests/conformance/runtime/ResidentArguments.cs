using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Launches on resident arrays alone take a short path. They give the same results when another argument ends it.
public class ResidentArguments : Case
{
    public class Scale
    {
        public virtual int Factor => 2;

        [EntryPoint]
        public void Apply(IntResidentArray values) => Parallel.For(0, (int)values.Count, i => values[i] *= Factor);
    }

    public sealed class Triple : Scale
    {
        public override int Factor => 3;
    }

    [EntryPoint]
    public static void Sum(IntResidentArray first, int[] second, int offset, int[] total) =>
        Parallel.For(0, total.Length, i => total[i] = (first is null ? 0 : first[i]) + second[i] + offset);

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        using IntResidentArray a = new(1) { [0] = 1 }, b = new(1) { [0] = 10 }, total = new(1);
        // The first launch of an array makes its device object; the second finds it.
        for (int round = 0; round < 2; round++)
        {
            kernels.Sum(a, b, round, total);
            Expect.Same(11 + round, total[0], "all resident");
        }
        int[] ordinary = [100];
        kernels.Sum(a, b, 5, ordinary);
        Expect.Same(16, ordinary[0], "an ordinary array last");
        kernels.Sum(a, ordinary, 0, total);
        Expect.Same(17, total[0], "an ordinary array between");
        kernels.Sum(null, b, 0, total);
        Expect.Same(10, total[0], "null first");
        kernels.Sum(a, a, 0, a);
        Expect.Same(2, a[0], "one array, read twice and written");
        Expect.True(b.Status != ResidentArrayStatus.HostNeedsRefresh, "an array that is only read");

        Action<IntResidentArray> twice = runner.Bind(new Scale().Apply), thrice = runner.Bind(new Triple().Apply);
        twice(a);
        thrice(a);
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        twice(a);
        thrice(a);
        Expect.Same(allocated, GC.GetAllocatedBytesForCurrentThread(), "bytes that the launches allocate");
        Expect.Same(72, a[0], "the class of a 'this' without fields");
        a.Dispose();
        Expect.Throws<ObjectDisposedException>(() => twice(a));
    }
}
