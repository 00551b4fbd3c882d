namespace Generator;

/// <summary>
/// Makes the loop nest of a seed. Attributes on the twin's parameters tell the checker what to pass: the shape of each
/// array in terms of the sizes n, m, p and q, and how much work those sizes mean.
/// </summary>
sealed class NestMaker
{
    readonly int seed;
    readonly Dice dice;
    readonly Grids grids;
    readonly NestLoops loops;
    readonly NestStatements statements;

    public NestMaker(int seed)
    {
        var axes = new List<Axis>();
        (this.seed, dice) = (seed, new Dice(seed));
        grids = new Grids(dice, axes);
        loops = new NestLoops(dice, axes, grids);
        statements = new NestStatements(dice, axes, grids, loops);
    }

    /// <summary>All of the method but its name.</summary>
    public Code Make()
    {
        bool isInTime = dice.Percent(12);
        Code body = Code.Join(Enumerable.Range(0, dice.Percent(isInTime ? 50 : 4) ? 2 : 1).Select(_ => Nest()));
        if (isInTime) body = new($"for (int step = 0; step < steps; step++){Code.Block(new($"{body}{Swap()}"))}\n");
        string trips = string.Join(" + ", loops.Work.Select(term => isInTime ? $"steps * {term}" : term));
        var work = new Either("", $"[Nest({seed}, \"{trips}\")] ");
        Code arrays = Code.Join(grids.All.Select(grid => grid.Parameters()));
        return new($"({arrays}float scale, int bias, int n, int m, int p, int q, {work}int steps){Code.Block(body)}\n");
    }

    Code Nest()
    {
        string columns = dice.Percent(80) ? "m" : "n";
        return dice.Weighted(
            (12, () => loops.Outer(["n"], () =>
                statements.Body(dice.Pick(1, 1, 1, 2, 2, 3), dice.Pick(1, 1, 1, 2, 2, 3)))),
            (3, () => loops.Outer(["n", columns], () => statements.Body(dice.Pick(0, 1, 1, 2), dice.Pick(1, 1, 2)))),
            (7, () => loops.Outer(
                dice.Pick<string[]>(["n"], ["n"], ["n"], ["n"], ["n", columns], ["n", columns], ["q"], ["q", "n"]),
                () => statements.Product(columns))),
            (1, () => loops.Outer(["n"], statements.Atomics)),
            (2, () => loops.Outer(["n"], statements.AllPairs)),
            (3, () => Neighbours(dice.Percent(70) ? ["n"] : ["n", columns])),
            (2, () => Code.Join([Flat(["n"]), statements.AfterSerialSum(() => Flat(["n"]))])));
    }

    Code Flat(string[] extents) => loops.Outer(extents, () => statements.Body(0, dice.Pick(1, 1, 2)));

    // They can be fused, unless one has other bounds or reads what another iteration has stored.
    Code Neighbours(string[] extents)
    {
        grids.Reuse = 85;
        return Code.Join(Enumerable.Range(0, dice.Pick(2, 2, 2, 3, 5)).Select(_ => Flat(extents)));
    }

    // Two buffers change places after each step. Either must then be fit for the loops that write the other.
    Code Swap()
    {
        Grid[] plain = [.. grids.All.Where(grid =>
            grid is { Content: "Numbers", Original: null, Layout: not (Layout.Strided or Layout.Stepped) } &&
            !grids.All.Exists(twin => twin.Original == grid))];
        foreach (Grid to in plain.Where(grid => grid.Owners.Count > 0))
        {
            Grid? from = Array.Find(plain, grid =>
                grid.Owners.Count == 0 && (grid.Type, grid.Layout) == (to.Type, to.Layout) &&
                grid.Extents.SequenceEqual(to.Extents));
            if (from is null) continue;
            from.Owners.UnionWith(to.Owners);
            return Code.Statement($"({from.Name}, {to.Name}) = ({to.Name}, {from.Name});");
        }
        return new($"");
    }
}
