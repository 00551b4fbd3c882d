// A program needs no entry point of its own to call a primitive, and gets only that one's kernels for this flavor.
// emits: HybPrimitives_OnGpu_ReduceEachTile
// emits: Addition_float
// never: OnCpu
// never: ScanEachTile
// never: Minimum
class Host
{
    static T Total<T>(ResidentArrayGeneric<T> values) where T : unmanaged, System.Numerics.INumber<T> =>
        HybRunner.Cuda().Sum(values);

    static float Run() => Total(new FloatResidentArray(9));
}
