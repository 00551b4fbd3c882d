// Right on the CPU, where threads run in the order of their indices, but wrong on a GPU.
class MissingBarrier : Bug
{
    [EntryPoint]
    static void Smooth(int[] values)
    {
        int[] tile = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        int i = threadIdx.x;
        tile[i] = values[i]; // bug
        if (i > 0) values[i] += tile[i - 1]; // bug
    }

    public override void Run(HybRunner runner)
    {
        int[] values = Counting(256);
        runner.Bind(Smooth, 1, 256)(values);
        Show(values);
    }
}
