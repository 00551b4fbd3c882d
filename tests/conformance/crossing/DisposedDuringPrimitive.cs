using Hybridizer.Runtime.CUDAImports;

// A primitive whose array another thread disposes ends well or with ObjectDisposedException.
public class DisposedDuringPrimitive : Case
{
    public override void Check(HybRunner runner) =>
        DisposedWhileInUse.DisposeDuring("primitives", values => () => runner.InclusiveSum(values, values));
}
