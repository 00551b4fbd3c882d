using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Solves sudokus by backtracking on the most constrained cell, with a static table of peers.
public class SudokuSolver : Case
{
    public enum Outcome { Malformed, Impossible, Solved }

    static readonly int[][] Peers = Enumerable.Range(0, 81)
        .Select(a => Enumerable.Range(0, 81).Where(b => a != b && SeeEachOther(a, b)).ToArray())
        .ToArray();

    static bool SeeEachOther(int a, int b) =>
        a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3);

    sealed class Board
    {
        public required byte[] Cells { get; init; }
        public int Guesses { get; private set; }

        public static bool TryParse(string text, out Board board)
        {
            board = null;
            if (string.IsNullOrWhiteSpace(text) || text.Length != 81) return false;
            if (!text.All(c => c == '.' || char.IsAsciiDigit(c))) return false;
            board = new() { Cells = Array.ConvertAll(text.ToCharArray(), c => (byte)(c == '.' ? 0 : c - '0')) };
            return true;
        }

        uint Candidates(int cell) => Peers[cell].Aggregate(0x3FEu, (free, peer) => free & ~(1u << Cells[peer]));

        static IEnumerable<byte> Digits(uint mask)
        {
            for (; mask != 0; mask &= mask - 1) yield return (byte)BitOperations.TrailingZeroCount(mask);
        }

        public bool Solve()
        {
            (int Cell, uint Mask)? best = null;
            for (int cell = Array.IndexOf(Cells, (byte)0); cell is >= 0 and < 81; cell++)
            {
                if (Cells[cell] != 0) continue;
                uint mask = Candidates(cell);
                if (uint.PopCount(mask) < uint.PopCount(best?.Mask ?? uint.MaxValue)) best = (cell, mask);
            }
            if (best is not var (chosen, options)) return true;
            foreach (byte digit in Digits(options))
            {
                Guesses++;
                Cells[chosen] = digit;
                if (Solve()) return true;
            }
            Cells[chosen] = 0;
            return false;
        }
    }

    [EntryPoint]
    public static void SolveAll(List<string> puzzles, byte[] grids, (Outcome Outcome, int Guesses)[] results)
    {
        Parallel.For(0, puzzles.Count, i =>
        {
            if (!Board.TryParse(puzzles[i], out var board)) return;
            results[i] = (board.Solve() ? Outcome.Solved : Outcome.Impossible, board.Guesses);
            board.Cells.CopyTo(grids, 81 * i);
        });
    }

    public override void Check(HybRunner runner)
    {
        const string Classic = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
        List<string> puzzles =
            [Classic, "531" + Classic[3..], new('.', 18), null, Classic.Replace('8', '.'), Classic.Replace('.', 'x')];
        byte[] wantGrids = new byte[81 * puzzles.Count], gotGrids = new byte[81 * puzzles.Count];
        (Outcome, int)[] want = new (Outcome, int)[puzzles.Count], got = new (Outcome, int)[puzzles.Count];
        SolveAll(puzzles, wantGrids, want);
        runner.Wrap(this).SolveAll(puzzles, gotGrids, got);
        Expect.Same(want, got);
        Expect.Same(wantGrids, gotGrids, "grids");
        Expect.Same(Outcome.Solved, got[0].Item1, "the classic puzzle");
    }
}
