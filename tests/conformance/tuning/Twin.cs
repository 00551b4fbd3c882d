#nullable enable
using System;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// Runs the same calls on the class itself and on its kernels, and compares the arrays or the exceptions.
public abstract class Twin : Case
{
    // Around the widths of runs, warps and blocks.
    protected static readonly int[] Lengths = [0, 1, 3, 15, 16, 17, 255, 1025, 70_001];

    HybRunner runner = null!;

    protected abstract void Compare();

    public sealed override void Check(HybRunner fresh)
    {
        runner = fresh;
        Compare();
        // A user's shape need not fit the work, nor be whole warps.
        runner = fresh.SetDistrib(3, 2, 2, 5, 3, 3, 0);
        Compare();
    }

    protected static T[] Filled<T>(int length, Func<int, T> element) => Enumerable.Range(0, length).Select(element).ToArray();

    protected static int[] Numbers(int length, int seed = 1) => Filled(length, i => (i + seed) * -1640531535 >> 9);

    protected void Same(string what, Func<dynamic, Array[]> calls)
    {
        Array[] want = calls(this), got = calls((object)runner.Wrap(this));
        for (int i = 0; i < want.Length; i++) Expect.Same((dynamic)want[i], (dynamic)got[i], $"{what}, array {i}");
    }

    protected void Throws<T>(string what, Action<dynamic> calls) where T : Exception
    {
        foreach (object kernels in new object[] { this, runner.Wrap(this) })
        {
            Exception? thrown = null;
            try
            {
                calls(kernels);
            }
            catch (Exception error)
            {
                thrown = error is AggregateException several ? several.InnerException : error;
            }
            Expect.True(thrown is T, $"{what}: want {typeof(T).Name}, got {thrown?.ToString() ?? "no exception"}");
        }
    }
}
