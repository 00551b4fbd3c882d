using System;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// this_grid().sync() orders all blocks, keeps each block's shared memory, and survives a fault.
public class GridBarriers : Case
{
    [EntryPoint]
    public static void Rotate(int[] values, int rounds)
    {
        grid_group grid = cooperative_groups.this_grid();
        int[] held = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        uint rank = grid.thread_rank();
        for (int round = 0; round < rounds; round++)
        {
            held[threadIdx.x] = values[(rank + 65) % grid.size()];
            grid.sync();
            values[rank] = held[threadIdx.x];
            grid.sync();
        }
    }

    [EntryPoint]
    public static void CountAfterAll(int[] counts)
    {
        CUDAIntrinsics.AtomicAdd(ref counts[0], 1);
        cooperative_groups.this_grid().sync();
        if (counts[0] != cooperative_groups.this_grid().size()) counts[1] = 1;
    }

    [SharedMemory]
    static readonly int[] Own = new int[1];

    // On the CPU, a block may go on with another worker after each barrier.
    [EntryPoint]
    public static void KeepOwn(int[] found)
    {
        if (threadIdx.x == 0) Own[0] = blockIdx.x;
        for (int round = 0; round < 20; round++) cooperative_groups.this_grid().sync();
        if (threadIdx.x == 1) found[blockIdx.x] = Own[0];
    }

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        cuda.GetDeviceProperties(out cudaDeviceProp device, 0);
        int perMultiprocessor = kernels.MaxBlocksPerSM(new Action<int[], int>(Rotate), 64, 256);
        int blocks = perMultiprocessor * device.multiProcessorCount, length = blocks * 64;
        Expect.True(blocks > 0 && runner.MaxBlocksPerSM(Rotate, 2048, 0) == 0, "blocks per multiprocessor");
        int[] values = [.. Enumerable.Range(0, length)];

        kernels.SetDistrib(blocks, 64);
        ClearErrors.Throws<InvalidOperationException>(() => kernels.Rotate(values, 1), "SetGridSync");
        kernels.SetGridSync(true);
        ClearErrors.Throws<IndexOutOfRangeException>(() => kernels.Rotate(new int[length - 64], 3), "GridBarriers.cs");
        kernels.Rotate(values, 21);
        Expect.Same([.. Enumerable.Range(0, length).Select(i => (i + 21 * 65) % length)], values);
        ClearErrors.Throws<ArgumentException>(() => runner.Bind(Rotate, 1 << 20, 64)(values, 1), "at once");

        int[] counts = [0, 0];
        runner.Bind(CountAfterAll, new dim3(3, 2, 2), new dim3(5, 7, 1))(counts);
        Expect.Same([420, 0], counts, "a grid of three dimensions");
        runner.Bind(KeepOwn, 9, 2)(counts = new int[9]);
        Expect.Same([.. Enumerable.Range(0, 9)], counts, "each block's array in a static field");
        HybRunner.Cuda().SetGridSync(true).Bind(CountAfterAll)(counts = [0, 0]);
        Expect.True(counts is [> 0, 0], "the default shape");
    }
}
