using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// CUDA's groups of threads, with the same meaning on every flavor. All threads of a group must make the same calls.
/// A shuffle gives another thread's value, or the caller's own if the group has no such rank; a ballot has a bit for
/// each rank. Tiles reduce and scan as <see cref="thread_block"/> does. In a direct call every group is one thread.
/// </summary>
public static class cooperative_groups
{
    /// <summary>All threads of the launch.</summary>
    public static grid_group this_grid() => default;

    /// <summary>The caller's block.</summary>
    public static thread_block this_thread_block() => default;

    /// <summary>The threads of the caller's warp that happen to run together: on a CPU flavor, it alone.</summary>
    public static coalesced_group coalesced_threads() => new(Warp.ActiveLanes());

    /// <summary>The caller's tile, of a block cut into tiles of 1.</summary>
    public static thread_block_tile_1 tile_partition_1(thread_block block) => default;

    /// <summary>The caller's tile, of a block cut into tiles of 2.</summary>
    public static thread_block_tile_2 tile_partition_2(thread_block block) => default;

    /// <summary>The caller's tile, of a block cut into tiles of 4.</summary>
    public static thread_block_tile_4 tile_partition_4(thread_block block) => default;

    /// <summary>The caller's tile, of a block cut into tiles of 8.</summary>
    public static thread_block_tile_8 tile_partition_8(thread_block block) => default;

    /// <summary>The caller's tile, of a block cut into tiles of 16.</summary>
    public static thread_block_tile_16 tile_partition_16(thread_block block) => default;

    /// <summary>The caller's tile, of a block cut into tiles of 32.</summary>
    public static thread_block_tile_32 tile_partition_32(thread_block block) => default;
}

/// <summary>The threads of a block.</summary>
public readonly struct thread_block
{
    /// <summary>The number of threads.</summary>
    public uint size() => (uint)(blockDim.x * blockDim.y * blockDim.z);

    /// <summary>The caller's place among them, with x running fastest.</summary>
    public uint thread_rank() => (uint)((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);

    /// <summary><see cref="blockIdx"/> as one value.</summary>
    public dim3 group_index() => new(blockIdx.x, blockIdx.y, blockIdx.z);

    /// <summary><see cref="threadIdx"/> as one value.</summary>
    public dim3 thread_index() => new(threadIdx.x, threadIdx.y, threadIdx.z);

    /// <summary>Waits for all of them.</summary>
    public void sync() => CUDAIntrinsics.__syncthreads();

    /// <summary>Gives each thread the values of all, combined in the order of their ranks.</summary>
    /// <param name="value">The caller's.</param>
    /// <param name="combine">Associative, and free of side effects.</param>
    public T reduce<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Collectives<T, UserCombination<T>>.ReduceBlock(value, new(combine));

    /// <summary>Gives each thread the values of the ranks up to and including its own, combined.</summary>
    /// <inheritdoc cref="reduce"/>
    public T inclusive_scan<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Collectives<T, UserCombination<T>>.InclusiveScanBlock(value, new(combine));

    /// <summary>Gives each thread <paramref name="initial"/> and the values of lower ranks, combined.</summary>
    public T exclusive_scan<T>(T value, T initial, Func<T, T, T> combine) where T : unmanaged =>
        Collectives<T, UserCombination<T>>.ExclusiveScanBlock(value, initial, new(combine));
}

/// <summary>The threads of a launch.</summary>
public readonly struct grid_group
{
    static thread_block Block => default;

    /// <summary>The number of threads.</summary>
    public uint size() => (uint)(gridDim.x * gridDim.y * gridDim.z) * Block.size();

    /// <summary>The caller's place among them, block by block.</summary>
    public uint thread_rank() =>
        (uint)((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * Block.size() + Block.thread_rank();

    /// <summary>Waits for all of them. The launch needs <see cref="HybRunner.SetGridSync"/>.</summary>
    public void sync() => Warp.SyncGrid();
}
