using System;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A span or a ref keeps a resident array's elements alive, through a collection and through Dispose.
public class ResidentSpanLifetimes : Case
{
    [EntryPoint]
    static void Increase(FloatResidentArray values) => Parallel.For(0, (int)values.Count, i => values[i] += 1);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static ReadOnlySpan<float> Compute(HybRunner runner, int count, bool disposes)
    {
        var values = new FloatResidentArray(count);
        runner.Bind(Increase)(values);
        ReadOnlySpan<float> result = values.AsReadOnlySpan();
        if (disposes) values.Dispose();
        return result;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static ref byte LastOf(long count)
    {
        using var bytes = new ResidentArrayGeneric<byte>(count) { [count - 1] = 9 };
        return ref bytes.AsSpan(count - 1, 1)[0];
    }

    static void ReuseWhatIsFree(int count)
    {
        for (int round = 0; round < 3; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            new FloatResidentArray(count).AsSpan().Fill(7);
        }
    }

    public override void Check(HybRunner runner)
    {
        foreach (var (count, disposes) in new[] { (10, false), (10, true), (1_000_000, false), (1_000_000, true) })
        {
            ReadOnlySpan<float> result = Compute(runner, count, disposes);
            ReuseWhatIsFree(count);
            Expect.Same(-1, result.IndexOfAnyExcept(1f), $"{count} elements, disposed: {disposes}");
        }

        ref byte last = ref LastOf(int.MaxValue + 100L);
        ReuseWhatIsFree(10);
        Expect.Same(9, last, "past the longest array");

        var disposed = new FloatResidentArray(1) { [0] = 1 };
        disposed.Dispose();
        Expect.Throws<ObjectDisposedException>(() => _ = disposed[0]);
        Expect.Throws<ObjectDisposedException>(() => disposed[0] = 1);
        Expect.Throws<ObjectDisposedException>(() => disposed.AsSpan());
    }
}
