// Counts the move trees of leapers and sliders on bitboards.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class ChessMoves : Case
{
    public enum Kind : byte { Knight, Bishop, Rook, Queen }

    public readonly record struct Bitboard(ulong Bits)
    {
        public bool this[int square] => (Bits >> square & 1) != 0;
        public static Bitboard operator |(Bitboard board, int square) => new(board.Bits | 1UL << square);
        public Squares GetEnumerator() => new(Bits);
    }

    public struct Squares(ulong remaining)
    {
        public int Current { get; private set; }

        public bool MoveNext()
        {
            if (remaining == 0) return false;
            Current = BitOperations.TrailingZeroCount(remaining);
            remaining &= remaining - 1;
            return true;
        }
    }

    static readonly (int File, int Rank)[] Straight = [(1, 0), (0, 1), (-1, 0), (0, -1)];
    static readonly (int File, int Rank)[] Diagonal = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
    static readonly Dictionary<Kind, (int File, int Rank)[]> Steps = new()
    {
        [Kind.Knight] = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)],
        [Kind.Bishop] = Diagonal,
        [Kind.Rook] = Straight,
        [Kind.Queen] = [.. Straight, .. Diagonal],
    };

    static IEnumerable<int> Ray(int from, int files, int ranks)
    {
        var (rank, file) = Math.DivRem(from, 8);
        while ((file += files, rank += ranks) is ( >= 0 and < 8, >= 0 and < 8)) yield return rank * 8 + file;
    }

    static long Perft(Kind kind, int from, Bitboard blockers, int depth)
    {
        Bitboard targets = default;
        foreach (var (files, ranks) in Steps[kind])
            foreach (int square in Ray(from, files, ranks))
            {
                if (blockers[square]) break;
                targets |= square;
                if (kind is Kind.Knight) break;
            }
        if (depth == 1) return BitOperations.PopCount(targets.Bits);
        long nodes = 0;
        foreach (int to in targets) nodes += Perft(kind, to, blockers, depth - 1);
        return nodes;
    }

    [EntryPoint]
    public static void Count(Bitboard blockers, long[,] nodes) => Parallel.For(0, 64, square =>
    {
        foreach (Kind kind in Enum.GetValues<Kind>()) nodes[(int)kind, square] = Perft(kind, square, blockers, 3);
    });

    public override void Check(HybRunner runner)
    {
        long[,] want = new long[4, 64], got = new long[4, 64];
        var blockers = new Bitboard(0x00E7_1008_2400_DB00);
        Count(blockers, want);
        runner.Bind(Count)(blockers, got);
        Expect.Same(want.Cast<long>().ToArray(), got.Cast<long>().ToArray());
    }
}
