// says: only part of a block may reach this barrier: the condition at
// says: Case.cs(14,9) depends on the thread
// says: reached from kernel Split.InCallee
// says: only part of the grid
using static Hybridizer.Runtime.CUDAImports.CUDAIntrinsics;

class Split
{
    static int Global() => blockIdx.x * blockDim.x + threadIdx.x;

    [EntryPoint]
    static void EarlyReturn(int[] a)
    {
        if (Global() >= a.Length) return;
        __syncthreads(); // warning HYB0301
    }

    [EntryPoint]
    static void InBranch(int[] a)
    {
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            if (threadIdx.x >= half) continue;
            a[threadIdx.x] += a[threadIdx.x + half];
            __syncthreads(); // warning HYB0301
        }
        __syncthreads();
    }

    [EntryPoint]
    static void InLoop(int[] a)
    {
        for (int i = Global(); i < a.Length; i += gridDim.x * blockDim.x)
            cooperative_groups.this_thread_block().sync(); // warning HYB0301
    }

    [EntryPoint]
    static void OnData(int[] a)
    {
        while (a[threadIdx.y]-- > 0) __syncthreads(); // warning HYB0301
        if (Interlocked.Increment(ref a[0]) == 1) __syncthreads(); // warning HYB0301
    }

    static void Wait() => __syncthreads(); // warning HYB0301

    static void WaitIf(bool condition)
    {
        if (condition) __syncthreads(); // warning HYB0301
    }

    [EntryPoint]
    static void InCallee(int[] a)
    {
        Wait();
        if (threadIdx.x == 0) Wait();
        WaitIf(a.Length > 0);
        WaitIf(threadIdx.x > 0);
    }

    [EntryPoint]
    static void InParallelLoop(int[] a) => Parallel.For(0, a.Length, i => __syncthreads()); // warning HYB0301

    [EntryPoint]
    static void OneBlock()
    {
        if (blockIdx.x == 0) cooperative_groups.this_grid().sync(); // warning HYB0301
    }
}

class Sound
{
    struct Cursor(int count)
    {
        public int Index = threadIdx.x, Count = count;

        public void Advance() => Index += blockDim.x;
    }

    static void WaitIf(bool condition)
    {
        if (condition) __syncthreads();
    }

    [EntryPoint]
    static void Guarded(int[] a, int count)
    {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (blockIdx.x * blockDim.x >= count) return;
        if (i > 1 << 30) throw new ArgumentException("too far");
        if (i < count) a[i] = 1;
        for (int k = threadIdx.x; k < count; k += blockDim.x) a[k]++;
        if (threadIdx.x < 32) __syncwarp();
        WaitIf(count > 1);
        if (threadIdx.x != 0) return;
        a[0] = 2;
    }

    [EntryPoint]
    static void UntilDone(int[] a)
    {
        int[] again = new SharedMemoryAllocator<int>().allocate(1);
        do
        {
            __syncthreads();
            if (threadIdx.x == 0) again[0] = a[0]--;
            __syncthreads();
        } while (again[0] > 0);
    }

    [EntryPoint]
    static void IndexCancels(int count)
    {
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i - threadIdx.x < count; i += gridDim.x * blockDim.x)
        {
            if (i / blockDim.x > 1) __syncthreads();
        }
    }

    [EntryPoint]
    static void InStruct(int[] a)
    {
        var cursor = new Cursor(a.Length);
        for (int round = 0; round < cursor.Count; round++, cursor.Advance())
        {
            a[cursor.Index] = round;
            __syncthreads();
        }
    }
}
