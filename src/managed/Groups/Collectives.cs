namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Reductions and scans over a tile or a block. Lower ranks are always the left operand, and the bracketing depends on
/// the group's size alone. <see cref="HybPrimitives.OnCpu"/> repeats a block's bracketing without its threads.
/// </summary>
internal static class Collectives<T, TCombination> where T : unmanaged where TCombination : ICombination<T>
{
    static thread_block Block => default;

    static Tile WholeWarp => new(Warp.Size);

    static int WarpIndex => (int)(Block.thread_rank() / Warp.Size);

    /// <summary>Combines neighbours, then neighbouring pairs, and so on.</summary>
    internal static T Reduce(Tile tile, T value, TCombination operation)
    {
        uint members = MembersOf(tile);
        for (int distance = 1; distance < tile.Size; distance *= 2)
        {
            T right = tile.ShuffleDown(value, distance);
            if (tile.Rank + distance < members) value = operation.Combine(value, right);
        }
        return tile.Shuffle(value, 0);
    }

    internal static T InclusiveScan(Tile tile, T value, TCombination operation)
    {
        for (int distance = 1; distance < tile.Size; distance *= 2)
        {
            T left = tile.ShuffleUp(value, distance);
            if (tile.Rank >= distance) value = operation.Combine(left, value);
        }
        return value;
    }

    internal static T ExclusiveScan(Tile tile, T value, T initial, TCombination operation) =>
        Exclude(tile, InclusiveScan(tile, value, operation), initial, operation);

    internal static T ReduceBlock(T value, TCombination operation)
    {
        if (!KernelContext.InKernel) return value;
        T[] totals = ShareTotals(Reduce(WholeWarp, value, operation));
        return EndSharing(Fold(totals[0], totals, 1, (int)((Block.size() + Warp.Size - 1) / Warp.Size), operation));
    }

    internal static T InclusiveScanBlock(T value, TCombination operation)
    {
        if (!KernelContext.InKernel) return value;
        value = InclusiveScan(WholeWarp, value, operation);
        T[] totals = ShareTotals(value);
        if (WarpIndex > 0) value = operation.Combine(Fold(totals[0], totals, 1, WarpIndex, operation), value);
        return EndSharing(value);
    }

    internal static T ExclusiveScanBlock(T value, T initial, TCombination operation)
    {
        if (!KernelContext.InKernel) return initial;
        value = InclusiveScan(WholeWarp, value, operation);
        T before = EndSharing(Fold(initial, ShareTotals(value), 0, WarpIndex, operation));
        return Exclude(WholeWarp, value, before, operation);
    }

    /// <summary>A block's last tile may be cut short.</summary>
    static uint MembersOf(Tile tile) => uint.Min(tile.Size, Block.size() - (Block.thread_rank() - tile.Rank));

    static T Exclude(Tile tile, T inclusive, T initial, TCombination operation)
    {
        T left = tile.ShuffleUp(inclusive, 1);
        return tile.Rank == 0 ? initial : operation.Combine(initial, left);
    }

    /// <summary>Gives every thread the value of each warp's last.</summary>
    static T[] ShareTotals(T value)
    {
        T[] totals = WarpTotals<T>.Values;
        if (WholeWarp.Rank == MembersOf(WholeWarp) - 1) totals[WarpIndex] = value;
        Block.sync();
        return totals;
    }

    /// <summary>The next call may overwrite the totals only once all threads have read them.</summary>
    static T EndSharing(T result)
    {
        Block.sync();
        return result;
    }

    static T Fold(T value, T[] totals, int from, int to, TCombination operation)
    {
        for (int warp = from; warp < to; warp++) value = operation.Combine(value, totals[warp]);
        return value;
    }
}

/// <summary>Static shared memory, so that it takes nothing from the shared bytes that the user asks for.</summary>
internal static class WarpTotals<T>
{
    [SharedMemory]
    internal static readonly T[] Values = new T[32];
}
