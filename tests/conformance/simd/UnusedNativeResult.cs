using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A native function whose dropped result has another type in C++ is called lane by lane.
public unsafe class UnusedNativeResult : Case
{
    [IntrinsicFunction("memset")]
    static byte* Fill(byte* start, int value, long count)
    {
        new Span<byte>(start, (int)count).Fill((byte)value);
        return start;
    }

    [EntryPoint]
    public static void Run(byte[] result) => Parallel.For(0, result.Length / 4, i =>
    {
        fixed (byte* start = &result[4 * i]) Fill(start, i, 4);
    });

    public override void Check(HybRunner runner)
    {
        byte[] want = new byte[84], got = new byte[84];
        Run(want);
        runner.Wrap(this).Run(got);
        Expect.Same(want, got);
    }
}
