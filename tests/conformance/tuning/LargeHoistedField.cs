using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A field too large for what a staged loop may capture stays where it is.
public class LargeHoistedField : Case
{
    [InlineArray(1100)] public struct Table { float first; }

    public Table Initial;

    [EntryPoint]
    public void Run(float[] result)
    {
        result[0] = 1;
        Parallel.For(1, result.Length, i =>
        {
            Table own = Initial;
            own[i % 1100] += i;
            result[i] = own[i * 7 % 1100];
        });
    }

    public override void Check(HybRunner runner)
    {
        for (int i = 0; i < 1100; i++) Initial[i] = i / 4f;
        float[] want = new float[9], got = new float[9];
        Run(want);
        runner.Wrap(this).Run(got);
        Expect.Same(want, got);
    }
}
