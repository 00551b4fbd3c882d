using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;
using static Hybridizer.Runtime.CUDAImports.CUDAIntrinsics;

// Ways to share memory that the checking mode must let through.
public class SoundSharing : Case
{
    struct Padded
    {
        public byte Tag;
        public double Value;
    }

    static T[] Shared<T>(int count) where T : struct => new SharedMemoryAllocator<T>().allocate(count);

    static int[] Zeroed(int count)
    {
        int[] items = Shared<int>(count);
        if (threadIdx.x == 0) Array.Clear(items);
        __syncthreads();
        return items;
    }

    [IntrinsicFunction("atomicMax")]
    static extern int AtomicMax(ref int address, int value);

    [IntrinsicFunction("sincosf")]
    static extern void SinCos(float angle, out float sine, out float cosine);

    [EntryPoint]
    static void Atomics(int[] results)
    {
        int[] counts = Zeroed(4);
        Interlocked.Increment(ref counts[0]);
        AtomicMax(ref counts[1], threadIdx.x);
        AtomicExpr.apply(ref MemoryMarshal.Cast<int, float>(counts.AsSpan())[2], 1, (a, b) => a + b);
        for (int seen = counts[3]; seen < threadIdx.x;)
            seen = Interlocked.CompareExchange(ref counts[3], threadIdx.x, seen);
        __syncthreads();
        results[threadIdx.x] = counts[0] + counts[1] + (int)BitConverter.Int32BitsToSingle(counts[2]) + counts[3];
    }

    [EntryPoint]
    static void Locked(int[] results)
    {
        int[] cells = Zeroed(3);
        while (Interlocked.CompareExchange(ref cells[0], 1, 0) != 0) { }
        cells[2]++;
        Volatile.Write(ref cells[0], 0);
        __syncthreads();
        while (Interlocked.Exchange(ref cells[1], 1) != 0) { }
        cells[2]++;
        Interlocked.MemoryBarrier();
        Interlocked.Exchange(ref cells[1], 0);
        __syncthreads();
        results[threadIdx.x] = cells[2];
    }

    [EntryPoint]
    static void WithinWarps(int[] results)
    {
        int[] sums = Shared<int>(blockDim.x);
        sums[threadIdx.x] = 1;
        for (int half = 16; half > 0; half /= 2)
        {
            __syncwarp();
            if (threadIdx.x % 32 < half) sums[threadIdx.x] += sums[threadIdx.x + half];
        }
        __syncwarp();
        results[threadIdx.x] = sums[threadIdx.x & ~31];
    }

    [EntryPoint]
    static void OneValue(int[] results)
    {
        int[] found = Zeroed(1);
        if (threadIdx.x % 3 == 0) found[0] = 7;
        __syncthreads();
        results[threadIdx.x] = found[0];
    }

    [EntryPoint]
    static void Parts(int[] results)
    {
        Padded[] pairs = Shared<Padded>(blockDim.x);
        byte[] bytes = Shared<byte>(blockDim.x);
        float[] sines = Shared<float>(blockDim.x);
        pairs[threadIdx.x].Tag = bytes[threadIdx.x] = 2;
        pairs[blockDim.x - 1 - threadIdx.x].Value = 3;
        SinCos(0, out _, out sines[threadIdx.x]);
        __syncthreads();
        results[threadIdx.x] = Sum(pairs[0]) + bytes[0] + (int)sines[0];
    }

    static int Sum(Padded pair) => pair.Tag + (int)pair.Value;

    [EntryPoint]
    static void NoBarrier(int[] results)
    {
        int[] own = Shared<int>(blockDim.x);
        own[threadIdx.x] = 4;
        results[threadIdx.x] = Twice(own, threadIdx.x);
    }

    [EntryPoint]
    static void NoBlocks(int[] results) => Parallel.For(0, results.Length, i => results[i] = Twice(results, i) + 1);

    static int Twice(int[] items, int index) => 2 * items[index];

    public override void Check(HybRunner runner)
    {
        (Action<int[]> Kernel, int Wanted)[] cases =
        [
            (Atomics, 254), (Locked, 128), (WithinWarps, 32), (OneValue, 7), (Parts, 8), (NoBarrier, 8), (NoBlocks, 1),
        ];
        foreach (var (kernel, wanted) in cases)
        {
            int[] results = new int[64];
            runner.Bind(kernel, 200, 64)(results);
            Expect.Same([wanted], results.Distinct().ToArray(), kernel.Method.Name);
        }
    }
}
