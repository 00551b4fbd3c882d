// Shared memory is taken to start as zeros, as an array does in .NET.
class UnclearedBins : Bug
{
    [EntryPoint]
    static void Count(int[] values, int[] counts)
    {
        int[] bins = new SharedMemoryAllocator<int>().allocate(4);
        Interlocked.Increment(ref bins[values[threadIdx.x] % 4]); // bug
        __syncthreads();
        if (threadIdx.x < 4) counts[threadIdx.x] = bins[threadIdx.x];
    }

    public override void Run(HybRunner runner) => runner.Bind(Count, 1, 256)(Counting(256), new int[4]);
}
