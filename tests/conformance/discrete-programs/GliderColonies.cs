// Sparse life-like automata on sets of live cells, with rules in B/S notation.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class GliderColonies : Case
{
    public readonly record struct Cell(int X, int Y)
    {
        public IEnumerable<Cell> Neighbours()
        {
            for (int dx = -1; dx <= 1; dx++)
                for (int dy = -1; dy <= 1; dy++)
                    if ((dx, dy) != (0, 0)) yield return new(X + dx, Y + dy);
        }
    }

    public record struct Census(int Population, int Width, Cell First);

    static (int Born, int Survives) Parse(ReadOnlySpan<char> rule)
    {
        int slash = rule.IndexOf('/');
        return (Mask(rule[..slash]), Mask(rule[(slash + 1)..]));

        static int Mask(ReadOnlySpan<char> part)
        {
            int mask = 0;
            foreach (char c in part)
                if (char.IsDigit(c)) mask |= 1 << c - '0';
            return mask;
        }
    }

    static HashSet<Cell> Next(HashSet<Cell> live, (int Born, int Survives) rule) =>
        (from cell in live
         from neighbour in cell.Neighbours()
         group cell by neighbour into crowd
         let mask = live.Contains(crowd.Key) ? rule.Survives : rule.Born
         where (mask >> crowd.Count() & 1) == 1
         select crowd.Key).ToHashSet();

    [EntryPoint]
    public static void Evolve(string[] rules, List<Cell> seed, Census[] results) => Parallel.For(0, rules.Length, i =>
    {
        HashSet<Cell> live = [.. seed];
        for (int generation = 0; generation < 4; generation++) live = Next(live, Parse(rules[i]));
        if (live.Count == 0) return;
        int width = live.Max(cell => cell.X) - live.Min(cell => cell.X) + 1;
        results[i] = new(live.Count, width, live.OrderBy(cell => cell.Y).ThenByDescending(cell => cell.X).First());
    });

    public override void Check(HybRunner runner)
    {
        string[] rules = ["B3/S23", "B36/S23", "B2/S", "B3678/S34678"];
        List<Cell> glider = [new(1, 0), new(2, 1), new(0, 2), new(1, 2), new(2, 2)];
        Census[] want = new Census[4], got = new Census[4];
        Evolve(rules, glider, want);
        runner.Bind(Evolve)(rules, glider, got);
        Expect.Same(want, got);
    }
}
