using System;

namespace Hybridizer.Runtime.CUDAImports;

// The shape and stream of a runner's launches. A shape is checked by the launch that uses it.
public sealed partial class HybRunner
{
    internal LaunchSettings Settings { get; private set; } = new(default, default, 0, HasShape: false, Stream: 0);

    /// <summary>
    /// Dynamic shared memory per block, in bytes. With 0 it is worked out, where it follows from the launch.
    /// </summary>
    public int Shared
    {
        get => Settings.SharedBytes;
        set => Settings = Settings with { SharedBytes = value };
    }

    /// <summary>The stream of launches. On a stream, a launch whose data is all resident does not wait.</summary>
    public cudaStream_t Stream
    {
        get => new(Settings.Stream);
        set => Settings = Settings with { Stream = value };
    }

    /// <summary>Whether all blocks of a launch run at once, as <see cref="grid_group.sync"/> needs.</summary>
    public bool UseGridSync
    {
        get => Settings.UseGridSync;
        set => Settings = Settings with { UseGridSync = value };
    }

    /// <summary>Blocks along x.</summary>
    public int GridDimX => Grid.x;

    /// <summary>Blocks along y.</summary>
    public int GridDimY => Grid.y;

    /// <summary>Blocks along z.</summary>
    public int GridDimZ => Grid.z;

    /// <summary>Threads of a block along x.</summary>
    public int BlockDimX => Block.x;

    /// <summary>Threads of a block along y.</summary>
    public int BlockDimY => Block.y;

    /// <summary>Threads of a block along z.</summary>
    public int BlockDimZ => Block.z;

    dim3 Grid => Settings.HasShape ? Settings.Grid : DefaultShape.Grid;

    dim3 Block => Settings.HasShape ? Settings.Block : DefaultShape.Block;

    HybShape DefaultShape
    {
        get
        {
            using DeviceScope scope = EnterDevice();
            return Satellite?.DefaultShape ?? new HybShape { Grid = new(1, 1, 1), Block = new(1, 1, 1) };
        }
    }

    /// <summary>Sets a shape of one dimension, and keeps the shared bytes.</summary>
    public HybRunner SetDistrib(int gridX, int blockX) => SetDistrib(gridX, blockX, Shared);

    /// <summary>Sets a shape of one dimension, and the shared bytes.</summary>
    public HybRunner SetDistrib(int gridX, int blockX, int shared) => SetDistrib(gridX, 1, 1, blockX, 1, 1, shared);

    /// <summary>Sets the shape, with no grid z, and the shared bytes.</summary>
    public HybRunner SetDistrib(int gridX, int gridY, int blockX, int blockY, int blockZ, int shared) =>
        SetDistrib(gridX, gridY, 1, blockX, blockY, blockZ, shared);

    /// <summary>Sets the shape and the shared bytes.</summary>
    public HybRunner SetDistrib(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int shared) =>
        SetDistrib(new dim3(gridX, gridY, gridZ), new dim3(blockX, blockY, blockZ), shared);

    /// <summary>Sets the shape, and keeps the shared bytes.</summary>
    public HybRunner SetDistrib(dim3 grid, dim3 block) => SetDistrib(grid, block, Shared);

    /// <summary>Sets the shape and the shared bytes.</summary>
    public HybRunner SetDistrib(dim3 grid, dim3 block, int shared)
    {
        Settings = Settings with { Grid = grid, Block = block, SharedBytes = shared, HasShape = true };
        return this;
    }

    /// <summary>Sets <see cref="Shared"/>.</summary>
    public HybRunner SetShared(int shared)
    {
        Shared = shared;
        return this;
    }

    /// <summary>Sets <see cref="Stream"/>.</summary>
    public HybRunner SetStream(cudaStream_t stream)
    {
        Stream = stream;
        return this;
    }

    /// <summary>Sets <see cref="UseGridSync"/>.</summary>
    public HybRunner SetGridSync(bool useGridSync)
    {
        UseGridSync = useGridSync;
        return this;
    }

    /// <summary>How many blocks of an entry point one multiprocessor can run at once; 0 if none fits.</summary>
    /// <param name="kernel">The entry point, as a method group.</param>
    /// <param name="threads">Of a block.</param>
    /// <param name="shared">Of a block, in bytes.</param>
    public unsafe int MaxBlocksPerSM(Delegate kernel, int threads, int shared)
    {
        ArgumentNullException.ThrowIfNull(kernel);
        using DeviceScope scope = EnterDevice();
        Kernel found = FindKernel(kernel.Method);
        if (found.InDotNet is not null) return 1;
        int blocks;
        NativeRuntime.Check(
            NativeRuntime.hyb_blocks_per_multiprocessor(found.Satellite.Handle, found.Index, threads, shared, &blocks));
        return blocks;
    }
}
