using Hybridizer.Runtime.CUDAImports;

// A StackArray belongs to a thread; a shared HybridArray and a static shared array belong to its block.
public class SharedArrays : Case
{
    [ConstantMemory]
    static readonly int[] Weights = [1, 10];

    [SharedMemory(typeof(int), 4)]
    static readonly int[] Cache = new int[4];

    [SharedMemory]
    static readonly int[] Spare = new int[4];

    [Kernel, HybridArithmeticFunction]
    static int Weigh(StackArray<int> pair) => pair[0] * Weights[0] + pair.data[1] * Weights[1];

    [EntryPoint, LaunchBounds(4, 1)]
    public static void Mirror(int[] results)
    {
        var shared = new HybridArray<int>(blockDim.x, HybridArrayFlags.Shared);
        var pair = new StackArray<int>(2);
        shared[threadIdx.x] = threadIdx.x;
        ThreadFunctions.SyncThreads();
        pair[0] += shared[shared.Length - 1 - threadIdx.x];
        pair[1] = blockIdx.x;
        results[blockIdx.x * blockDim.x + threadIdx.x] = Weigh(pair);
    }

    [EntryPoint]
    public static void UseCache(int[] results)
    {
        Cache[threadIdx.x] = blockIdx.x * 10 + threadIdx.x;
        Spare[threadIdx.x] = 100;
        ThreadFunctions.SyncThreads();
        results[blockIdx.x * blockDim.x + threadIdx.x] = Cache[^(threadIdx.x + 1)] + Spare[0];
    }

    public override void Check(HybRunner runner)
    {
        int[] results = new int[8];
        runner.Bind(Mirror, 2, 4)(results);
        Expect.Same([3, 2, 1, 0, 13, 12, 11, 10], results);
        runner.Bind(UseCache, 2, 4)(results);
        Expect.Same([103, 102, 101, 100, 113, 112, 111, 110], results, "static shared arrays");
    }
}
