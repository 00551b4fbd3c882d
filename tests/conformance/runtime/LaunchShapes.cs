using System;
using Hybridizer.Runtime.CUDAImports;

// Shared bytes are worked out when none are given; too few, or an illegal shape, throw with the cause.
public class LaunchShapes : Case
{
    [EntryPoint]
    public static void Mirror(long[] values, int extra)
    {
        long[] tile = new SharedMemoryAllocator<long>().allocate(blockDim.x + extra);
        tile[threadIdx.x + extra] = values[threadIdx.x];
        CUDAIntrinsics.__syncthreads();
        values[threadIdx.x] = tile[tile.Length - 1 - threadIdx.x];
    }

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        long[] values = [1, 2, 3, 4];
        Expect.Throws<ArgumentException>(() => kernels.SetDistrib(1, 2048).Mirror(values, 0), "Mirror", "2048");
        Expect.Throws<ArgumentException>(() => kernels.SetDistrib(0, 4).Mirror(values, 0), "Mirror", "grid");
        Expect.Throws<ArgumentException>(() => kernels.SetDistrib(1, 4, 1 << 30).Mirror(values, 0), "Mirror", "shared");
        Expect.Throws<InvalidOperationException>(() => kernels.SetDistrib(1, 4, 24).Mirror(values, 0), "shared", "24",
            "LaunchShapes.cs(");
        Expect.Same([1, 2, 3, 4], values, "after failed launches");

        kernels.SetDistrib(1, 4, 0).Mirror(values, 1000);
        Expect.Same([4, 3, 2, 1], values, "with computed shared bytes");

        runner.SetDistrib(new dim3(2, 3, 4), new dim3(5, 6, 7));
        Expect.Same([2, 3, 4, 5, 6, 7],
            [runner.GridDimX, runner.GridDimY, runner.GridDimZ, runner.BlockDimX, runner.BlockDimY, runner.BlockDimZ],
            "the shape");
    }
}
