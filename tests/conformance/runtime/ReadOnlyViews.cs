using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// A store through a read-only span or ref is kept, and memory that cannot be written is not.
public class ReadOnlyViews : Case
{
    static ReadOnlySpan<int> Literal => [1, 2, 3];

    [EntryPoint]
    static void Store(ReadOnlySpan<int> span, in int value, ref readonly long other, bool stores, int[] sum)
    {
        sum[0] = span[1] + value;
        if (!stores) return;
        Unsafe.Add(ref MemoryMarshal.GetReference(span), 1) = 4;
        Unsafe.AsRef(in value) = 5;
        Unsafe.AsRef(in other) = 6;
    }

    public override void Check(HybRunner runner)
    {
        var store = runner.Bind(Store);
        int[] values = [7, 8, 9], sum = [0];
        (int value, long other) = (1, 0);
        store(values.AsSpan(1), in value, in other, true, sum);
        Expect.Same([7, 8, 4], values);
        Expect.Same((5, 6L, 10), (value, other, sum[0]));

        store(Literal, in Literal[2], in other, false, sum);
        Expect.Same(5, sum[0], "a literal");
    }
}
