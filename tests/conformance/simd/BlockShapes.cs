using System;
using Hybridizer.Runtime.CUDAImports;

// Blocks whose rows do not fill their gangs. Each thread keeps its values and its locals across barriers.
public class BlockShapes : Case
{
    const int Rounds = 3;

    static int Threads => blockDim.x * blockDim.y * blockDim.z;

    static int Rank => (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;

    static int Id => (blockIdx.y * gridDim.x + blockIdx.x) * Threads + Rank;

    static long FromNext(long[] shared, long value)
    {
        shared[Rank] = value;
        CUDAIntrinsics.__syncthreads();
        value = shared[(Rank + 1) % Threads];
        CUDAIntrinsics.__syncthreads();
        return value;
    }

    [EntryPoint]
    public static void Rotate(int rounds, long[] results)
    {
        long[] shared = new SharedMemoryAllocator<long>().allocate(Threads);
        Span<int> seen = stackalloc int[Rounds];
        long value = Id;
        for (int round = 0; round < rounds; round++)
        {
            value = FromNext(shared, value);
            if (value % 2 == 0) seen[round] = (int)value;
        }
        if (blockIdx.y == 1) value = FromNext(shared, value);
        results[Id] = value * 1_000_000 + seen[0] + seen[1] * 3 + seen[Rank % Rounds];
    }

    [EntryPoint]
    public static void Count(int[] visits) => visits[Id] += Id + 1;

    // Gangs take turns in such a loop, and need different numbers of them.
    static long Stride(int n)
    {
        Span<int> parts = stackalloc int[2];
        for (int i = Id; i < n; i += gridDim.x * gridDim.y * Threads) parts[i % 2] += i;
        return parts[0] * 3L + parts[1];
    }

    [EntryPoint]
    public static void Sum(int n, long[] sums) => sums[Id] = Stride(n);

    [EntryPoint]
    public static void SumOfNext(int n, long[] sums) =>
        sums[Id] = FromNext(new SharedMemoryAllocator<long>().allocate(Threads), Stride(n));

    public override void Check(HybRunner runner)
    {
        foreach (var (x, y, z) in new[] { (1, 1, 1), (3, 5, 2), (8, 2, 1), (17, 3, 2), (67, 1, 1) })
        {
            const int Columns = 3, Rows = 2;
            int threads = x * y * z, count = Columns * Rows * threads;
            long[] want = new long[count], got = new long[count];
            int[] ids = new int[count], visits = new int[count];
            for (int id = 0; id < count; id++)
            {
                int After(int steps) => id / threads * threads + (id + steps) % threads;
                int Seen(int round) => After(round + 1) % 2 == 0 ? After(round + 1) : 0;
                want[id] = After(id / threads / Columns + Rounds) * 1_000_000L + Seen(0) + Seen(1) * 3 +
                    Seen(id % threads % Rounds);
                ids[id] = id + 1;
            }
            dynamic kernels = runner.SetDistrib(Columns, Rows, x, y, z, threads * sizeof(long)).Wrap(this);
            kernels.Rotate(Rounds, got);
            kernels.Count(visits);
            Expect.Same(want, got, $"rotation in {x}x{y}x{z}");
            Expect.Same(ids, visits, $"visits in {x}x{y}x{z}");

            int n = 16 * count + threads / 2;
            Array.Clear(want);
            for (int i = 0; i < n; i++) want[i % count] += i % 2 == 0 ? 3 * i : i;
            kernels.Sum(n, got);
            Expect.Same(want, got, $"sums in {x}x{y}x{z}");
            kernels.SumOfNext(n, got);
            Expect.Same(Array.ConvertAll(ids, id => want[(id - 1) / threads * threads + id % threads]), got,
                $"sums of the next in {x}x{y}x{z}");
        }
    }
}
