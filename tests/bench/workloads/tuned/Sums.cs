using Hybridizer.Runtime.CUDAImports;

/// <summary>The sum of integers, which wraps.</summary>
public abstract class Sum : Workload
{
    public override Sizes Sizes => new(1 << 26, 0, 10_007);

    public override Traits Traits => Traits.Tuned;

    public override Rival[] Rivals => [new(Role.Port, "sum"), new(Role.Best, "sum_by_cub")];

    public override Data[] Make(int count) => [Data.Output<int>(1), Data.Input(count, i => (int)Data.Noise(i, 1))];

    public override void Reference(int count, Data[] data)
    {
        int total = 0;
        foreach (int value in data[1].As<int>()) total += value;
        data[0].As<int>()[0] = total;
    }
}

public sealed class SumInterlocked : Sum
{
    [EntryPoint]
    public static void Run(int count, int[] total, int[] values) =>
        Parallel.For(0, count, i => Interlocked.Add(ref total[0], values[i]));
}

/// <summary>A tree in shared memory.</summary>
public sealed class SumShared : Sum
{
    [EntryPoint]
    public static void Run(int count, int[] total, int[] values)
    {
        int[] partial = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        int thread = threadIdx.x, sum = 0;
        for (int i = blockIdx.x * blockDim.x + thread; i < count; i += gridDim.x * blockDim.x) sum += values[i];
        partial[thread] = sum;
        CUDAIntrinsics.__syncthreads();
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            if (thread < half) partial[thread] += partial[thread + half];
            CUDAIntrinsics.__syncthreads();
        }
        if (thread == 0) Interlocked.Add(ref total[0], partial[0]);
    }

    public override Sizes Sizes => base.Sizes with { Cpu = 1 << 24 };

    public override Traits Traits => base.Traits | Traits.Blocks;

    // A GPU's default shape has this form too.
    public override Action Launcher(HybRunner runner, int count, Job job) => base.Launcher(
        runner.Flavor == "CUDA" ? runner : runner.SetDistrib(16 * Environment.ProcessorCount, 128), count, job);
}
