#nullable enable
using System;
using System.Linq;
using System.Threading;
using Hybridizer.Runtime.CUDAImports;

// Block kernels whose loops lose their checks, are batched, or are copied for each class behind an interface.
public class TunedBlocks : Case
{
    public interface IOperation
    {
        int Apply(int left, int right);
    }

    sealed class Addition : IOperation
    {
        public int Apply(int left, int right) => left + right;
    }

    sealed class Weighted(int weight) : IOperation
    {
        public int Apply(int left, int right) => left + weight * right;
    }

    [EntryPoint]
    public static void Reduce(int count, int[] total, int[] values, IOperation operation, int room)
    {
        int[] partial = new SharedMemoryAllocator<int>().allocate(room);
        int thread = threadIdx.x, sum = 0;
        for (int i = blockIdx.x * blockDim.x + thread; i < count; i += gridDim.x * blockDim.x) sum = operation.Apply(sum, values[i]);
        partial[thread] = sum;
        CUDAIntrinsics.__syncthreads();
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            if (thread < half) partial[thread] += partial[thread + half];
            CUDAIntrinsics.__syncthreads();
        }
        if (thread == 0) Interlocked.Add(ref total[0], partial[0]);
    }

    // With one array as both, each round reads what the same thread wrote in the round before.
    [EntryPoint]
    public static void Carry(int count, int[] result, int[] values)
    {
        int stride = gridDim.x * blockDim.x;
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) result[i + stride] = values[i] + 1;
    }

    public override void Check(HybRunner runner)
    {
        const int Blocks = 3, Threads = 32, Stride = Blocks * Threads;
        dynamic kernels = runner.SetDistrib(Blocks, Threads).Wrap(this);
        foreach (int count in new[] { 0, 1, 7 * Stride, 7 * Stride + 1, 8 * Stride, 8 * Stride + 1, 5000 })
        {
            int[] values = Enumerable.Range(0, count + Stride).Select(i => i * 37 % 101).ToArray(), total = [0];
            kernels.Reduce(count, total, values, new Addition(), Threads);
            kernels.Reduce(count, total, values, new Weighted(4), Threads);
            Expect.Same(5 * values.Take(count).Sum(), total[0], $"sum of {count}");
            foreach (bool isSame in new[] { false, true })
            {
                int[] want = [.. values], got = [.. values];
                for (int i = 0; i < count; i++) want[i + Stride] = (isSame ? want : values)[i] + 1;
                kernels.Carry(count, got, isSame ? got : values);
                Expect.Same(want, got, $"carry over {count}, same {isSame}");
            }
        }
        Throws<IndexOutOfRangeException>(() => kernels.Reduce(5000, new int[1], new int[4999], new Addition(), Threads));
        Throws<IndexOutOfRangeException>(() => kernels.Reduce(5000, new int[1], new int[5000], new Addition(), Threads - 1));
        Throws<NullReferenceException>(() => kernels.Reduce(5000, new int[1], new int[5000], (IOperation?)null, Threads));
        kernels.Reduce(0, new int[1], (int[]?)null, (IOperation?)null, Threads);
    }

    static void Throws<T>(Action launch) where T : Exception
    {
        try
        {
            launch();
        }
        catch (T)
        {
            return;
        }
        throw new Mismatch($"want {typeof(T).Name}");
    }
}
