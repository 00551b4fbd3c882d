using System;
using System.Linq;
using System.Threading;
using Hybridizer.Runtime.CUDAImports;
using static Hybridizer.Runtime.CUDAImports.cooperative_groups;

// Shuffles, votes and warp barriers, also where only some warps or tiles take part.
public class WarpOperations : Case
{
    const int Columns = 8;

    [EntryPoint]
    public static void Exchange(long[] results)
    {
        thread_block block = this_thread_block();
        thread_block_tile_32 warp = tile_partition_32(block);
        thread_block_tile_8 tile = tile_partition_8(block);
        int rank = (int)block.thread_rank(), at = rank * Columns;
        results[at] = warp.shfl(rank, 35);
        results[at + 1] = warp.shfl_up((long)rank << 33, 2) >> 33;
        results[at + 2] = (long)tile.shfl_down((double)rank, 3);
        results[at + 3] = (long)tile.shfl_xor(new float3(0, 0, rank), 5).z;
        results[at + 4] = warp.ballot(rank % 3 == 0);
        results[at + 5] = tile.any(rank == 9 ? 1 : 0) + (tile.all(rank != 17) ? 2 : 0) + 4 * tile.size();
        if (rank / 8 % 2 == 1) results[at + 6] = tile.ballot(rank % 8 < 3) + tile.shfl(rank, 0);
        results[at + 7] = tile.thread_rank() + 100 * warp.thread_rank();
    }

    static long[] Expected(int rank) =>
    [
        rank / 32 * 32 + 3,
        rank % 32 < 2 ? rank : rank - 2,
        rank % 8 < 5 ? rank + 3 : rank,
        rank ^ 5,
        Enumerable.Range(0, 32).Sum(lane => (rank / 32 * 32 + lane) % 3 == 0 ? 1L << lane : 0),
        (rank / 8 == 1 ? 1 : 0) + (rank / 8 == 2 ? 0 : 2) + 32,
        rank / 8 % 2 == 1 ? 7 + rank / 8 * 8 : 0,
        rank % 8 + 100 * (rank % 32),
    ];

    // The first warp finishes the sum while the others wait for it at a block barrier.
    [EntryPoint]
    public static void Sum(float[] values, float[] total, int[] seen)
    {
        float[] partial = new SharedMemoryAllocator<float>().allocate(32);
        thread_block_tile_32 warp = tile_partition_32(this_thread_block());
        int index = blockIdx.x * blockDim.x + threadIdx.x;
        float sum = values[index];
        for (int delta = 16; delta > 0; delta /= 2) sum += warp.shfl_down(sum, delta);
        if (warp.thread_rank() == 0) partial[threadIdx.x / 32] = sum;
        this_thread_block().sync();
        for (int delta = blockDim.x / 64; threadIdx.x < 32 && delta > 0; delta /= 2)
        {
            if (threadIdx.x < delta) partial[threadIdx.x] += partial[threadIdx.x + delta];
            CUDAIntrinsics.__syncwarp();
        }
        CUDAIntrinsics.__syncthreads();
        seen[index] = (int)partial[0];
        if (threadIdx.x == 0) CUDAIntrinsics.AtomicAdd(ref total[0], partial[0]);
    }

    // One atomic for each group of threads that run together, in a block that ends with part of a warp.
    [EntryPoint]
    public static void Compact(int[] count, int[] kept)
    {
        if (threadIdx.x % 3 != 0) return;
        coalesced_group group = coalesced_threads();
        int start = group.thread_rank() == 0 ? CUDAIntrinsics.AtomicAdd(ref count[0], (int)group.size()) : 0;
        kept[group.shfl(start, 0) + group.thread_rank()] = threadIdx.x;
        if (group.ballot(true) != (1L << (int)group.size()) - 1) Interlocked.Increment(ref count[1]);
        CUDAIntrinsics.__syncwarp(uint.MaxValue);
    }

    [EntryPoint]
    public static void WaitForever()
    {
        if (threadIdx.x == 0) CUDAIntrinsics.__syncwarp();
        CUDAIntrinsics.__syncthreads();
    }

    public override void Check(HybRunner runner)
    {
        long[] results = new long[64 * Columns];
        runner.Bind(Exchange, new dim3(1, 1, 1), new dim3(4, 8, 2))(results);
        Expect.Same([.. Enumerable.Range(0, 64).SelectMany(Expected)], results, "exchanged");

        float[] values = [.. Enumerable.Range(0, 5 * 256).Select(i => (float)(i % 256))], total = [0];
        int[] seen = new int[values.Length];
        runner.Bind(Sum, 5, 256)(values, total, seen);
        Expect.Same(5 * 32640f, total[0], "total");
        Expect.Same([32640], seen.Distinct().ToArray(), "each block's sum");

        int[] count = [0, 0], kept = new int[24];
        runner.Bind(Compact, 1, 70)(count, kept);
        Expect.Same([24, 0], count, "counts");
        Expect.Same([.. Enumerable.Range(0, 24).Select(i => 3 * i)], kept.Order().ToArray(), "kept");

        // A GPU may hang on this.
        if (runner.Flavor != "CUDA")
            ClearErrors.Throws<InvalidOperationException>(() => runner.Bind(WaitForever, 1, 2)(), "warp operation");
        Expect.Same((7, 1U), (tile_partition_32(this_thread_block()).shfl_down(7, 1), this_grid().size()), "host");
    }
}
