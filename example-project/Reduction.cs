using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

class Reduction
{
    /// <summary>Adds the values to total[0]. The size of a block must be a power of two.</summary>
    [EntryPoint]
    public static void Sum([In] int[] values, long[] total)
    {
        long[] partial = new SharedMemoryAllocator<long>().allocate(blockDim.x);
        int thread = threadIdx.x;

        long sum = 0;
        for (int i = blockIdx.x * blockDim.x + thread; i < values.Length; i += gridDim.x * blockDim.x)
            sum += values[i];
        partial[thread] = sum;
        CUDAIntrinsics.__syncthreads();

        // Each round folds the upper half of the block's sums onto the lower half.
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            if (thread < half) partial[thread] += partial[thread + half];
            CUDAIntrinsics.__syncthreads();
        }
        if (thread == 0) Interlocked.Add(ref total[0], partial[0]);
    }

    static int Main()
    {
        const int blocks = 128, threads = 256;
        var random = new Random(1);
        int[] values = new int[4_000_000];
        for (int i = 0; i < values.Length; i++) values[i] = random.Next();

        long[] total = [0];
        HybRunner runner = SatelliteLoader.Load().SetDistrib(blocks, 1, threads, 1, 1, threads * sizeof(long));
        dynamic kernels = runner.Wrap(new Reduction());
        kernels.Sum(values, total);

        long expected = values.Sum(value => (long)value);
        if (total[0] != expected)
        {
            Console.Error.WriteLine($"The sum is {total[0]}, but .NET gives {expected}");
            return 1;
        }
        Console.WriteLine($"The sum of {values.Length} integers is {total[0]}, as in .NET.");
        Console.WriteLine("DONE");
        return 0;
    }
}
