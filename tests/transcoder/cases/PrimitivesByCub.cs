// CUB gets each call whose result it gives exactly, once, and no other.
// cub: (hybridizer_cub_ExclusiveSum_Int64, cub_scan<false, int64_t>)
// cub: (hybridizer_cub_Max_Single, cub_extreme<true, float>)
// cub: (hybridizer_cub_Sort_Single_4, cub_sort<float, uint32_t>)
// cub: (hybridizer_cub_Sum_Int64, cub_sum<int64_t>)
class Host
{
    static void Run(HybRunner runner, ResidentArrayGeneric<long> longs, FloatResidentArray floats,
        IntResidentArray ints)
    {
        runner.Sum(longs);
        runner.ExclusiveSum(longs, longs);
        runner.Max(floats);
        runner.Sort(floats, ints);
        runner.Sort(floats, floats);

        runner.InclusiveSum(floats, floats);
        runner.Reduce(longs, 0, (a, b) => a + b);
        runner.Sort(floats, new ResidentArrayGeneric<System.Numerics.Vector3>(9));
    }
}
