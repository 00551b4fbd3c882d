// The barrier is inside the condition, so the threads of one warp wait in two places.
class HangAtBarrier : Bug
{
    [EntryPoint]
    static void Sum(int[] values)
    {
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            if (threadIdx.x < half)
            {
                values[threadIdx.x] += values[threadIdx.x + half];
                __syncthreads(); // bug
            }
        }
        __syncthreads();
        if (threadIdx.x > 0) values[threadIdx.x] = values[0];
    }

    public override void Run(HybRunner runner) => runner.Bind(Sum, 1, 32)(Counting(32));
}
