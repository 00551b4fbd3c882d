// The threads past the end leave before they have filled their part of the tile.
class EarlyReturn : Bug
{
    [EntryPoint]
    static void Reverse(int[] values)
    {
        int[] tile = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        if (threadIdx.x >= values.Length) return;
        tile[threadIdx.x] = values[threadIdx.x];
        __syncthreads(); // bug
        values[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
    }

    public override void Run(HybRunner runner) => runner.Bind(Reverse, 1, 128)(Counting(100));
}
