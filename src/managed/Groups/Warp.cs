using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// What groups are built from. The kernel library replaces the methods, whose bodies serve a grid of one thread.
/// </summary>
internal static class Warp
{
    internal const uint Size = 32;

    internal static uint Lane => default(thread_block).thread_rank() % Size;

    internal static void Sync(uint mask) { }

    internal static T Shuffle<T>(uint mask, T value, uint lane) where T : unmanaged => value;

    internal static uint Ballot(uint mask, bool vote) => vote ? 1U : 0;

    internal static uint ActiveLanes() => 1;

    internal static void SyncGrid() { }
}

/// <summary>The caller's aligned run of lanes. The width is a power of two.</summary>
internal readonly struct Tile(uint width)
{
    internal uint Size => KernelContext.InKernel ? width : 1;

    internal uint Rank => Warp.Lane % width;

    internal uint Mask => uint.MaxValue >> (int)(Warp.Size - width) << (int)FirstLane;

    uint FirstLane => Warp.Lane - Rank;

    internal T Shuffle<T>(T value, uint rank) where T : unmanaged => Take(value, rank % width);

    internal T ShuffleUp<T>(T value, int delta) where T : unmanaged => Take(value, Rank - (uint)delta);

    internal T ShuffleDown<T>(T value, int delta) where T : unmanaged => Take(value, Rank + (uint)delta);

    internal T ShuffleXor<T>(T value, uint mask) where T : unmanaged => Take(value, Rank ^ mask);

    // Tiles that run together may see each other's votes.
    internal uint Ballot(bool vote) => (Warp.Ballot(Mask, vote) & Mask) >> (int)FirstLane;

    internal T Reduce<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Collectives<T, UserCombination<T>>.Reduce(this, value, new(combine));

    internal T InclusiveScan<T>(T value, Func<T, T, T> combine) where T : unmanaged =>
        Collectives<T, UserCombination<T>>.InclusiveScan(this, value, new(combine));

    internal T ExclusiveScan<T>(T value, T initial, Func<T, T, T> combine) where T : unmanaged =>
        Collectives<T, UserCombination<T>>.ExclusiveScan(this, value, initial, new(combine));

    T Take<T>(T value, uint rank) where T : unmanaged =>
        Warp.Shuffle(Mask, value, rank < width ? FirstLane + rank : Warp.Lane);
}
