// Half a warp shuffles with lanes that have gone on to the barrier.
class HangInWarp : Bug
{
    [EntryPoint]
    static void Pair(int[] values)
    {
        var warp = cooperative_groups.tile_partition_32(cooperative_groups.this_thread_block());
        if (threadIdx.x < 16) values[threadIdx.x] += warp.shfl_down(values[threadIdx.x], 16); // bug
        __syncthreads();
    }

    public override void Run(HybRunner runner) => runner.Bind(Pair, 1, 32)(Counting(32));
}
