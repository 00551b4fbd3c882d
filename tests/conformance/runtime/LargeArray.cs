using Hybridizer.Runtime.CUDAImports;

// Sizes in bytes are not cut to 32 bits.
public class LargeArray : Case
{
    [EntryPoint]
    public static void SwapEnds(long[] values) => (values[0], values[^1]) = (values[^1], values[0]);

    public override void Check(HybRunner runner)
    {
        var values = new long[(1 << 28) + 1000];
        (values[0], values[^1]) = (1, 2);
        runner.Bind(SwapEnds)(values);
        Expect.Same((2L, 1L), (values[0], values[^1]), "the ends");
    }
}
