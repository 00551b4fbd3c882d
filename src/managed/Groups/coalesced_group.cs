using System.Numerics;

#pragma warning disable CS1591 // cooperative_groups explains the members that all groups have.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Threads of a warp that were running together. See <see cref="cooperative_groups"/>.</summary>
public readonly struct coalesced_group
{
    readonly uint lanes;

    internal coalesced_group(uint lanes) => this.lanes = lanes;

    public uint size() => (uint)BitOperations.PopCount(lanes);
    public uint thread_rank() => (uint)BitOperations.PopCount(lanes & ((1U << (int)Warp.Lane) - 1));
    public void sync() => Warp.Sync(lanes);
    public T shfl<T>(T value, uint rank) where T : unmanaged => Warp.Shuffle(lanes, value, LaneOf(rank));
    public T shfl_up<T>(T value, int delta) where T : unmanaged => shfl(value, thread_rank() - (uint)delta);
    public T shfl_down<T>(T value, int delta) where T : unmanaged => shfl(value, thread_rank() + (uint)delta);
    public uint ballot(int predicate) => ballot(predicate != 0);
    public int any(int predicate) => any(predicate != 0) ? 1 : 0;
    public int all(int predicate) => all(predicate != 0) ? 1 : 0;
    public bool any(bool predicate) => (Warp.Ballot(lanes, predicate) & lanes) != 0;
    public bool all(bool predicate) => !any(!predicate);

    public uint ballot(bool predicate)
    {
        uint byLane = Warp.Ballot(lanes, predicate), byRank = 0;
        for (uint rest = lanes, bit = 1; rest != 0; rest &= rest - 1, bit <<= 1)
        {
            if ((byLane & rest & ~(rest - 1)) != 0) byRank |= bit;
        }
        return byRank;
    }

    uint LaneOf(uint rank)
    {
        if (rank >= size()) return Warp.Lane;
        uint rest = lanes;
        for (; rank > 0; rank--) rest &= rest - 1;
        return (uint)BitOperations.TrailingZeroCount(rest);
    }
}
