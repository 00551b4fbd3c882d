using System;

#pragma warning disable CS1591 // cooperative_groups explains the members that all groups have.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A thread on its own. See <see cref="cooperative_groups"/>.</summary>
public readonly struct thread_block_tile_1
{
    static Tile Tile => new(1);

    public uint size() => Tile.Size;
    public uint thread_rank() => Tile.Rank;
    public void sync() => Warp.Sync(Tile.Mask);
    public T shfl<T>(T value, uint rank) where T : unmanaged => Tile.Shuffle(value, rank);
    public T shfl_up<T>(T value, int delta) where T : unmanaged => Tile.ShuffleUp(value, delta);
    public T shfl_down<T>(T value, int delta) where T : unmanaged => Tile.ShuffleDown(value, delta);
    public T shfl_xor<T>(T value, uint mask) where T : unmanaged => Tile.ShuffleXor(value, mask);
    public uint ballot(int predicate) => Tile.Ballot(predicate != 0);
    public int any(int predicate) => any(predicate != 0) ? 1 : 0;
    public int all(int predicate) => all(predicate != 0) ? 1 : 0;
    public uint ballot(bool predicate) => Tile.Ballot(predicate);
    public bool any(bool predicate) => ballot(predicate) != 0;
    public bool all(bool predicate) => !any(!predicate);
    public T reduce<T>(T value, Func<T, T, T> combine) where T : unmanaged => Tile.Reduce(value, combine);
    public T inclusive_scan<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Tile.InclusiveScan(value, combine);
    public T exclusive_scan<T>(T value, T initial, Func<T, T, T> combine) where T : unmanaged =>
        Tile.ExclusiveScan(value, initial, combine);
}

/// <summary>2 neighbouring threads of a warp. See <see cref="cooperative_groups"/>.</summary>
public readonly struct thread_block_tile_2
{
    static Tile Tile => new(2);

    public uint size() => Tile.Size;
    public uint thread_rank() => Tile.Rank;
    public void sync() => Warp.Sync(Tile.Mask);
    public T shfl<T>(T value, uint rank) where T : unmanaged => Tile.Shuffle(value, rank);
    public T shfl_up<T>(T value, int delta) where T : unmanaged => Tile.ShuffleUp(value, delta);
    public T shfl_down<T>(T value, int delta) where T : unmanaged => Tile.ShuffleDown(value, delta);
    public T shfl_xor<T>(T value, uint mask) where T : unmanaged => Tile.ShuffleXor(value, mask);
    public uint ballot(int predicate) => Tile.Ballot(predicate != 0);
    public int any(int predicate) => any(predicate != 0) ? 1 : 0;
    public int all(int predicate) => all(predicate != 0) ? 1 : 0;
    public uint ballot(bool predicate) => Tile.Ballot(predicate);
    public bool any(bool predicate) => ballot(predicate) != 0;
    public bool all(bool predicate) => !any(!predicate);
    public T reduce<T>(T value, Func<T, T, T> combine) where T : unmanaged => Tile.Reduce(value, combine);
    public T inclusive_scan<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Tile.InclusiveScan(value, combine);
    public T exclusive_scan<T>(T value, T initial, Func<T, T, T> combine) where T : unmanaged =>
        Tile.ExclusiveScan(value, initial, combine);
}

/// <summary>4 neighbouring threads of a warp. See <see cref="cooperative_groups"/>.</summary>
public readonly struct thread_block_tile_4
{
    static Tile Tile => new(4);

    public uint size() => Tile.Size;
    public uint thread_rank() => Tile.Rank;
    public void sync() => Warp.Sync(Tile.Mask);
    public T shfl<T>(T value, uint rank) where T : unmanaged => Tile.Shuffle(value, rank);
    public T shfl_up<T>(T value, int delta) where T : unmanaged => Tile.ShuffleUp(value, delta);
    public T shfl_down<T>(T value, int delta) where T : unmanaged => Tile.ShuffleDown(value, delta);
    public T shfl_xor<T>(T value, uint mask) where T : unmanaged => Tile.ShuffleXor(value, mask);
    public uint ballot(int predicate) => Tile.Ballot(predicate != 0);
    public int any(int predicate) => any(predicate != 0) ? 1 : 0;
    public int all(int predicate) => all(predicate != 0) ? 1 : 0;
    public uint ballot(bool predicate) => Tile.Ballot(predicate);
    public bool any(bool predicate) => ballot(predicate) != 0;
    public bool all(bool predicate) => !any(!predicate);
    public T reduce<T>(T value, Func<T, T, T> combine) where T : unmanaged => Tile.Reduce(value, combine);
    public T inclusive_scan<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Tile.InclusiveScan(value, combine);
    public T exclusive_scan<T>(T value, T initial, Func<T, T, T> combine) where T : unmanaged =>
        Tile.ExclusiveScan(value, initial, combine);
}

/// <summary>8 neighbouring threads of a warp. See <see cref="cooperative_groups"/>.</summary>
public readonly struct thread_block_tile_8
{
    static Tile Tile => new(8);

    public uint size() => Tile.Size;
    public uint thread_rank() => Tile.Rank;
    public void sync() => Warp.Sync(Tile.Mask);
    public T shfl<T>(T value, uint rank) where T : unmanaged => Tile.Shuffle(value, rank);
    public T shfl_up<T>(T value, int delta) where T : unmanaged => Tile.ShuffleUp(value, delta);
    public T shfl_down<T>(T value, int delta) where T : unmanaged => Tile.ShuffleDown(value, delta);
    public T shfl_xor<T>(T value, uint mask) where T : unmanaged => Tile.ShuffleXor(value, mask);
    public uint ballot(int predicate) => Tile.Ballot(predicate != 0);
    public int any(int predicate) => any(predicate != 0) ? 1 : 0;
    public int all(int predicate) => all(predicate != 0) ? 1 : 0;
    public uint ballot(bool predicate) => Tile.Ballot(predicate);
    public bool any(bool predicate) => ballot(predicate) != 0;
    public bool all(bool predicate) => !any(!predicate);
    public T reduce<T>(T value, Func<T, T, T> combine) where T : unmanaged => Tile.Reduce(value, combine);
    public T inclusive_scan<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Tile.InclusiveScan(value, combine);
    public T exclusive_scan<T>(T value, T initial, Func<T, T, T> combine) where T : unmanaged =>
        Tile.ExclusiveScan(value, initial, combine);
}

/// <summary>16 neighbouring threads of a warp. See <see cref="cooperative_groups"/>.</summary>
public readonly struct thread_block_tile_16
{
    static Tile Tile => new(16);

    public uint size() => Tile.Size;
    public uint thread_rank() => Tile.Rank;
    public void sync() => Warp.Sync(Tile.Mask);
    public T shfl<T>(T value, uint rank) where T : unmanaged => Tile.Shuffle(value, rank);
    public T shfl_up<T>(T value, int delta) where T : unmanaged => Tile.ShuffleUp(value, delta);
    public T shfl_down<T>(T value, int delta) where T : unmanaged => Tile.ShuffleDown(value, delta);
    public T shfl_xor<T>(T value, uint mask) where T : unmanaged => Tile.ShuffleXor(value, mask);
    public uint ballot(int predicate) => Tile.Ballot(predicate != 0);
    public int any(int predicate) => any(predicate != 0) ? 1 : 0;
    public int all(int predicate) => all(predicate != 0) ? 1 : 0;
    public uint ballot(bool predicate) => Tile.Ballot(predicate);
    public bool any(bool predicate) => ballot(predicate) != 0;
    public bool all(bool predicate) => !any(!predicate);
    public T reduce<T>(T value, Func<T, T, T> combine) where T : unmanaged => Tile.Reduce(value, combine);
    public T inclusive_scan<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Tile.InclusiveScan(value, combine);
    public T exclusive_scan<T>(T value, T initial, Func<T, T, T> combine) where T : unmanaged =>
        Tile.ExclusiveScan(value, initial, combine);
}

/// <summary>32 neighbouring threads of a warp. See <see cref="cooperative_groups"/>.</summary>
public readonly struct thread_block_tile_32
{
    static Tile Tile => new(32);

    public uint size() => Tile.Size;
    public uint thread_rank() => Tile.Rank;
    public void sync() => Warp.Sync(Tile.Mask);
    public T shfl<T>(T value, uint rank) where T : unmanaged => Tile.Shuffle(value, rank);
    public T shfl_up<T>(T value, int delta) where T : unmanaged => Tile.ShuffleUp(value, delta);
    public T shfl_down<T>(T value, int delta) where T : unmanaged => Tile.ShuffleDown(value, delta);
    public T shfl_xor<T>(T value, uint mask) where T : unmanaged => Tile.ShuffleXor(value, mask);
    public uint ballot(int predicate) => Tile.Ballot(predicate != 0);
    public int any(int predicate) => any(predicate != 0) ? 1 : 0;
    public int all(int predicate) => all(predicate != 0) ? 1 : 0;
    public uint ballot(bool predicate) => Tile.Ballot(predicate);
    public bool any(bool predicate) => ballot(predicate) != 0;
    public bool all(bool predicate) => !any(!predicate);
    public T reduce<T>(T value, Func<T, T, T> combine) where T : unmanaged => Tile.Reduce(value, combine);
    public T inclusive_scan<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Tile.InclusiveScan(value, combine);
    public T exclusive_scan<T>(T value, T initial, Func<T, T, T> combine) where T : unmanaged =>
        Tile.ExclusiveScan(value, initial, combine);
}
