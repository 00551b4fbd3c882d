using Hybridizer.Runtime.CUDAImports;

/// <summary>The sum of integers, which wraps.</summary>
public abstract class Sum : Workload
{
    public override Sizes Sizes => new(1 << 26, 0, 10_007);

    public override string Baseline => "sum";

    public override Limit Limit => new("CUB", "sum_by_cub");

    public override Data[] Make(int count) => [Data.Output<int>(1), Data.Input(count, i => (int)Data.Noise(i, 1))];

    public override void Reference(int count, Array[] arrays)
    {
        int total = 0;
        foreach (int value in (int[])arrays[1]) total += value;
        ((int[])arrays[0])[0] = total;
    }
}

public sealed class SumInterlocked : Sum
{
    [EntryPoint]
    public static void Run(int count, int[] total, int[] values) =>
        Parallel.For(0, count, i => Interlocked.Add(ref total[0], values[i]));
}

/// <summary>A tree in shared memory, written out and then with the operation passed in three ways.</summary>
public abstract class BlockSum : Sum
{
    public interface IOperation
    {
        int Apply(int left, int right);
    }

    public override bool UsesBlocks => true;

    // A GPU's default shape has this form too.
    public override Action Launcher(HybRunner runner, int count, dynamic[] arrays) =>
        base.Launcher(Shaped(runner), count, arrays);

    protected static HybRunner Shaped(HybRunner runner) =>
        runner.Flavor == "CUDA" ? runner : runner.SetDistrib(16 * Environment.ProcessorCount, 128);

    /// <summary>With a struct for T this is the generic reduction, and with the interface the virtual one.</summary>
    protected static void Reduce<T>(int count, int[] total, int[] values, T operation) where T : IOperation
    {
        int[] partial = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        int thread = threadIdx.x, sum = 0;
        for (int i = blockIdx.x * blockDim.x + thread; i < count; i += gridDim.x * blockDim.x)
            sum = operation.Apply(sum, values[i]);
        partial[thread] = sum;
        CUDAIntrinsics.__syncthreads();
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            if (thread < half) partial[thread] = operation.Apply(partial[thread], partial[thread + half]);
            CUDAIntrinsics.__syncthreads();
        }
        if (thread == 0) Interlocked.Add(ref total[0], partial[0]);
    }
}

public sealed class SumShared : BlockSum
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
}

public sealed class SumLambda : BlockSum
{
    [EntryPoint]
    public static void Run(int count, int[] total, int[] values) => Reduce(count, total, values, (a, b) => a + b);

    static void Reduce(int count, int[] total, int[] values, Func<int, int, int> operation)
    {
        int[] partial = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        int thread = threadIdx.x, sum = 0;
        for (int i = blockIdx.x * blockDim.x + thread; i < count; i += gridDim.x * blockDim.x)
            sum = operation(sum, values[i]);
        partial[thread] = sum;
        CUDAIntrinsics.__syncthreads();
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            if (thread < half) partial[thread] = operation(partial[thread], partial[thread + half]);
            CUDAIntrinsics.__syncthreads();
        }
        if (thread == 0) Interlocked.Add(ref total[0], partial[0]);
    }
}

public sealed class SumGeneric : BlockSum
{
    readonly struct Addition : IOperation
    {
        public int Apply(int left, int right) => left + right;
    }

    [EntryPoint]
    public static void Run(int count, int[] total, int[] values) => Reduce(count, total, values, new Addition());
}

/// <summary>The host picks one of several classes, so the build cannot know which the kernel gets.</summary>
public sealed class SumInterface : BlockSum
{
    sealed class Addition : IOperation
    {
        public int Apply(int left, int right) => left + right;
    }

    sealed class Maximum : IOperation
    {
        public int Apply(int left, int right) => Math.Max(left, right);
    }

    readonly IOperation[] operations = [new Addition(), new Maximum()];

    [EntryPoint]
    public static void Run(int count, int[] total, int[] values, IOperation operation) =>
        Reduce(count, total, values, operation);

    public override Action Launcher(HybRunner runner, int count, dynamic[] arrays)
    {
        IOperation addition = operations[0];
        // Otherwise each launch would upload the object and wait. The runner holds it from here on.
        runner.KeepResident(addition);
        dynamic kernels = Shaped(runner).Wrap(this);
        return () => kernels.Run(count, arrays[0], arrays[1], addition);
    }
}
