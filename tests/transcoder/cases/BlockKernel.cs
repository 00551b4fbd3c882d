class Kernels
{
    [EntryPoint, LaunchBounds(256, 2)]
    static void Reverse(int[] values)
    {
        int[] tile = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        tile[threadIdx.x] = values[i];
        CUDAIntrinsics.__syncthreads();
        values[i] = tile[blockDim.x - 1 - threadIdx.x];
    }
}
