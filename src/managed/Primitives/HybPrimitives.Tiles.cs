using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

// What the kernels of all flavors share. An array is cut into tiles, one for a GPU block, and a tile into runs, one for
// a thread. These lengths decide how floating-point sums round, so they are the same on every device.
public static partial class HybPrimitives
{
    const int RunLength = 16, Threads = 256, TileLength = RunLength * Threads;
    const int WarpLength = (int)Warp.Size, Warps = Threads / WarpLength;
    const int Digits = 256, LargestBlock = 1024;

    [InlineArray(RunLength)]
    struct Run<T>
    {
        T first;
    }

    /// <summary>Cuts the keys of a sort into parts of whole tiles.</summary>
    internal readonly struct Partition
    {
        readonly long count, partLength;
        internal readonly int Parts;

        internal Partition(long count, int mostParts)
        {
            (this.count, partLength) = (count, (TilesOf(count) + mostParts - 1) / mostParts * (long)TileLength);
            Parts = (int)((count + partLength - 1) / partLength);
        }

        internal long StartOf(int part) => Math.Min(part * partLength, count);

        internal int LengthOf(int part) => (int)(StartOf(part + 1) - StartOf(part));
    }

    static int TilesOf(long count) => (int)((count + TileLength - 1) / TileLength);

    static long StartOfTile(int tile) => (long)tile * TileLength;

    static int LengthOfTile(int tile, long count) => (int)Math.Min(count - StartOfTile(tile), TileLength);

    static ReadOnlySpan<T> TileOf<T>(Elements<T> values, int tile) where T : unmanaged =>
        values.AsReadOnlySpan(StartOfTile(tile), LengthOfTile(tile, values.Count));

    static ReadOnlySpan<T> TileOf<T>(ResidentPart<T> values, int tile) where T : unmanaged =>
        values.AsReadOnlySpan(StartOfTile(tile), LengthOfTile(tile, values.Count));

    static Run<T> LoadRun<T>(ReadOnlySpan<T> tile, int start, T padding)
    {
        if (start + RunLength <= tile.Length) return WideAccess.Load(in RunAt(tile.Slice(start, RunLength)));
        Run<T> run = default;
        for (int i = 0; i < RunLength; i++) run[i] = start + i < tile.Length ? tile[start + i] : padding;
        return run;
    }

    static void StoreRun<T>(Span<T> tile, int start, Run<T> run)
    {
        if (start + RunLength <= tile.Length)
        {
            WideAccess.Store(ref RunAt<T>(tile.Slice(start, RunLength)), run);
            return;
        }
        for (int i = 0; i < RunLength; i++)
        {
            if (start + i < tile.Length) tile[start + i] = run[i];
        }
    }

    /// <summary>
    /// On a GPU, every 32nd of the values from the lane's own on, and the last one past their end. No check or store
    /// comes between the loads, so all are under way at once.
    /// </summary>
    static Run<T> LoadStriped<T>(ReadOnlySpan<T> values, int start)
    {
        Run<T> own = default;
        ref T first = ref MemoryMarshal.GetReference(values);
        bool isWhole = start + RunLength * WarpLength <= values.Length;
        start += threadIdx.x % WarpLength;
        if (isWhole)
        {
            ref T mine = ref Unsafe.Add(ref first, start);
            for (int round = 0; round < RunLength; round++) own[round] = Unsafe.Add(ref mine, round * WarpLength);
            return own;
        }
        for (int round = 0; round < RunLength; round++)
            own[round] = Unsafe.Add(ref first, Math.Min(start + round * WarpLength, values.Length - 1));
        return own;
    }

    static ref Run<T> RunAt<T>(ReadOnlySpan<T> span) => ref Unsafe.As<T, Run<T>>(ref MemoryMarshal.GetReference(span));

    static T ReduceRun<T, TCombination>(Run<T> run, TCombination operation) where TCombination : ICombination<T>
    {
        T total = run[0];
        for (int i = 1; i < RunLength; i++) total = operation.Combine(total, run[i]);
        return total;
    }

    static Run<T> ScanRun<T, TCombination>(Run<T> run, T before, bool isInclusive, TCombination operation)
        where TCombination : ICombination<T>
    {
        for (int i = 0; i < RunLength; i++)
        {
            T after = operation.Combine(before, run[i]);
            run[i] = isInclusive ? after : before;
            before = after;
        }
        return run;
    }

    /// <summary>The first extreme in run number <paramref name="first"/>, and in every step from there.</summary>
    static (T Value, int Index) FirstExtreme<T, TCombination>(ReadOnlySpan<T> values, int first, int step, T identity,
        TCombination operation) where T : INumber<T> where TCombination : ICombination<T>
    {
        (T extreme, int found) = (identity, first * RunLength);
        for (int start = found; start < values.Length; start += step * RunLength)
        {
            Run<T> run = LoadRun(values, start, identity);
            for (int i = 0; i < RunLength; i++)
            {
                if (!IsSame(operation.Combine(extreme, run[i]), extreme)) (extreme, found) = (run[i], start + i);
            }
        }
        return (extreme, found);
    }

    static bool IsSame<T>(T left, T right) where T : INumber<T> =>
        T.IsNaN(left) ? T.IsNaN(right) : left == right && T.IsNegative(left) == T.IsNegative(right);

    /// <summary>A byte of an unsigned number that compares as the key does with CompareTo.</summary>
    static unsafe int DigitOf<T>(T key, int shift) where T : unmanaged, INumber<T>
    {
        ulong sign = 1UL << (8 * sizeof(T) - 1);
        ulong bits = sizeof(T) == 1 ? Unsafe.As<T, byte>(ref key)
            : sizeof(T) == 2 ? Unsafe.As<T, ushort>(ref key)
            : sizeof(T) == 4 ? Unsafe.As<T, uint>(ref key)
            : Unsafe.As<T, ulong>(ref key);
        if (typeof(T) == typeof(Half) || typeof(T) == typeof(BFloat16) || typeof(T) == typeof(float)
            || typeof(T) == typeof(double))
            bits = T.IsNaN(key) ? 0 : bits < sign ? sign + bits : sign - (bits - sign);
        else if (T.IsNegative(T.Zero - T.One))
            bits ^= sign;
        return (int)(bits >> shift) & (Digits - 1);
    }
}

/// <summary>The kernel library replaces these with accesses of 16 bytes. The size of T is a multiple of that.</summary>
internal static class WideAccess
{
    internal static T Load<T>(in T source) => source;

    internal static void Store<T>(ref T target, T value) => target = value;
}
