// A handler of the host's that waits for an AggregateException is reported if a launch's exception would pass it by.
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

class Kernels
{
    [EntryPoint] static void Loop(int[] a) => Parallel.For(0, a.Length, i => a[i] = 6 / a[i]);
    [EntryPoint] static void Serial(long[] a) => a[0] = 1;

    static void Launch(HybRunner runner, int[] a) => runner.Bind(Loop)(a);

    static void Host(HybRunner runner, dynamic wrapped, int[] a, long[] b)
    {
        try { wrapped.Loop(a); }
        catch (AggregateException) { } // warning HYB0306
        try { Launch(runner, a); }
        catch (AggregateException) { } // warning HYB0306
        catch (TimeoutException) { }

        try { Loop(a); }
        catch (AggregateException) { }
        try { wrapped.Serial(b); }
        catch (AggregateException) { }
        try { Task.Run(() => Launch(runner, a)).Wait(); }
        catch (AggregateException) { }
        try { Launch(runner, a); }
        catch (AggregateException) { }
        catch (DivideByZeroException) { }
    }
}
