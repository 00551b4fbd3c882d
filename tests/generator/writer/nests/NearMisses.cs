namespace Generator;

/// <summary>Adds to an inner loop the one statement that takes its independence away.</summary>
sealed class NearMisses(Dice dice, List<Axis> axes, Grids grids, NestValues values)
{
    int left = dice.Pick(0, 0, 0, 0, 1, 1, 1, 2);

    public Code Around(Code body, string type)
    {
        if (left == 0 || dice.Percent(30)) return body;
        left--;
        Code miss = (dice.Percent(60) ? Dependence() : null) ?? Exit(type);
        return Code.Join(dice.Percent(50) ? [miss, body] : [body, miss]);
    }

    // A divisor is seldom 1, and 0 only where the checker wants a fault.
    Code Exit(string type)
    {
        string divisor = grids.Table("Divisors", "0", values.Innermost());
        string leave = axes[^1].IsParallel ? "return" : dice.Pick("break", "break", "continue", "return");
        Code Divide()
        {
            Subscript[] indices = values.Counters(axis => axis.IsParallel, 90);
            return grids.At(grids.Choose(type, writes: true, indices), indices, writes: true)
                .Assign("+=", new($"1000 {dice.Pick("/", "%")} {divisor}"), "int");
        }
        return dice.Weighted(
            (3, () => Code.Statement($"if ({divisor} == 1) {leave};")),
            (2, () => Code.Statement($"if ({divisor} == 0) throw new InvalidOperationException();")),
            (2, Divide));
    }

    // Another element of an array that the loop writes, perhaps through a parameter that may be the same array.
    Code? Dependence()
    {
        Grid? grid = axes[0].Claims.LastOrDefault(claim => claim.Value >= 0 && dice.Percent(80)).Key;
        if (grid is null) return null;
        Subscript[] here = [.. grid.Extents.Select((extent, dimension) =>
            (axes.Find(axis => axis.Claims.GetValueOrDefault(grid, -1) == dimension) ??
                axes.FindLast(axis => axis.Counter.Extent == extent && !axis.IsParallel))?.Counter ??
            new("0", extent, -1))];
        int[] free = [.. Enumerable.Range(0, here.Length)
            .Where(each => here[each].Depth >= 0 && !axes[here[each].Depth].IsParallel)];
        if (free.Length == 0 || !grids.Permits(grid, here, writes: true)) return null;
        int moving = dice.Pick(free);
        Subscript counter = here[moving];
        Slot own = grids.At(grid, here, writes: true);
        Grid other = dice.Percent(30) ? grids.TwinOf(grid) : grid;
        bool isGuarded = dice.Percent(30);
        Subscript moved = isGuarded ? counter with { Text = $"{counter.Text} - 1" } : values.Moved(counter, "Targets");
        Slot far = grids.At(other, NestValues.With(here, moving, moved), writes: true, isGuarded);
        (Slot to, Slot from) = dice.Percent(70) ? (own, far) : (far, own);
        string guard = isGuarded ? $"if ({counter.Text} > 0) " : "";
        return Code.Statement($"{guard}{to.Text} {dice.Pick("+=", "-=", "=")} {from.Text};");
    }
}
