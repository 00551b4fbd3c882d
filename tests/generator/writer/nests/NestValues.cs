namespace Generator;

/// <summary>The indices and values of a nest. No value is converted from floating point to an integer.</summary>
sealed class NestValues(Dice dice, List<Axis> axes, Grids grids)
{
    /// <summary>Those in scope, which only the statements that declared them assign.</summary>
    public List<Slot> Locals { get; } = [];

    /// <summary>Up to three of the counters, with all the needed ones, mostly in the order of their loops.</summary>
    public Subscript[] Counters(Func<Axis, bool> isNeeded, int chance)
    {
        List<Axis> chosen = [.. axes.Where(axis => isNeeded(axis) || dice.Percent(chance))];
        while (chosen.Count > 3) chosen.Remove(dice.PickFrom(chosen.Where(axis => !isNeeded(axis))));
        return Shuffled([.. chosen.Select(axis => axis.Counter)], 20);
    }

    public Subscript[] Shuffled(Subscript[] indices, int chance) =>
        dice.Percent(chance) ? [.. indices.OrderBy(_ => dice.Below(100))] : indices;

    public Subscript[] Innermost() => Counters(axis => axis == axes[^1], 75);

    /// <summary>A neighbour of a counter, which stays within its extent.</summary>
    public Subscript Near(Subscript counter)
    {
        (string j, string extent) = (counter.Text, counter.Extent);
        return counter with
        {
            Text = axes[counter.Depth].IsInterior
                ? $"{j} {dice.Pick("-", "+")} 1"
                : dice.Pick($"Math.Max({j} - 1, 0)", $"Math.Min({j} + 1, {extent} - 1)", $"({j} + 1) % {extent}",
                    $"({j} + {extent} - 1) % {extent}", $"({j} == 0 ? {extent} - 1 : {j} - 1)",
                    $"Clamped({j} {dice.Pick("- 2", "- 1", "+ 1", "+ 32")}, {extent})"),
        };
    }

    /// <summary>Any other index of the same extent.</summary>
    public Subscript Moved(Subscript counter, string table) => dice.Weighted(
        (8, () => Near(counter)),
        (1, () => counter with { Text = dice.Pick($"{counter.Extent} - 1 - {counter.Text}", $"{counter.Text} / 2") }),
        (2, () => new Subscript(dice.Pick("0", $"{counter.Extent} - 1", $"{counter.Extent} / 2"), counter.Extent, -1)),
        (2, () => counter with { Text = grids.Table(table, counter.Extent, counter) }));

    public static Subscript[] With(Subscript[] indices, int dimension, Subscript index) =>
        [.. indices[..dimension], index, .. indices[(dimension + 1)..]];

    public Code Value(string type, int depth = 1) => depth == 0 ? Load(type) : dice.Weighted(
        (4, () => Load(type)),
        (8, () => Piece(type, $"({Value(type, depth - 1)} {dice.Pick("+", "-", "*", "*")} {Operand(type)})")),
        (1, () => Piece(type, $"Math.{dice.Pick("Min", "Max")}({Value(type, depth - 1)}, {Operand(type)})")),
        (1, () => Piece(type, $"({Condition(type)} ? {Value(type, depth - 1)} : {Operand(type)})")),
        (1, () => Piece(type, $"({Load(type)} + ({type})({Division()}))")),
        (1, () => Piece(type, $"Polynomial({Load(type)}, {Operand(type)})")),
        (1, () => Slot.IsReal(type)
            ? Piece(type, $"({Operand(type)} / (1 + {type}.Sqrt(Math.Abs({Load(type)}))))")
            : Piece(type, $"({Operand(type)} ^ {Load(type)} >> 2)")),
        (Locals.Count == 0 ? 0 : 8, () =>
            Piece(type, $"({Value(type, depth - 1)} {dice.Pick("-", "*")} {Scalar(type)})")));

    public Code Condition(string type) => dice.Weighted<Code>(
        (3, () => new($"{Load(type)} {dice.Pick("<", ">", ">=")} {Scalar(type)}")),
        (1, () => new($"{axes[^1].Counter.Text} {dice.Pick("% 3 != 0", "> 0", $"!= {axes[0].Counter.Text} + 1")}")));

    /// <summary>A sum of the neighbours of an element.</summary>
    public Code Stencil(string type, Subscript[] centre)
    {
        Subscript[] Neighbour(Subscript[] from)
        {
            int dimension = dice.Below(centre.Length);
            return With(from, dimension, Near(centre[dimension]));
        }
        Subscript[][] points = [centre, .. Enumerable.Range(0, 1 + dice.Below(5))
            .Select(_ => Neighbour(dice.Percent(25) ? Neighbour(centre) : centre))];
        Grid grid = grids.Choose(type, writes: false, points);
        Code sum = Code.Join(points.Select(point => new Code($" + {grids.At(grid, point).As(type)}", "")));
        return new Code($"({Scalar(type)}{sum})");
    }

    /// <summary>A term of a convolution: the innermost counter is added to another.</summary>
    public Code Tap(string type)
    {
        Subscript tap = axes[^1].Counter;
        Subscript[] place = [.. axes.SkipLast(1).Take(3).Select(axis => axis.Counter)];
        Subscript along = place[^1];
        place[^1] = dice.Percent(50)
            ? new($"{along.Text} + {tap.Text}", $"{along.Extent} + {tap.Extent}", tap.Depth)
            : new($"Clamped({along.Text} + {tap.Text} - {tap.Extent} / 2, {along.Extent})", along.Extent, tap.Depth);
        return Piece(type, $"({grids.Read(type, place).As(type)} * {grids.Read(type, tap).As(type)})");
    }

    public Code Scalar(string type)
    {
        Slot[] usable = [.. Locals.Where(local => Slot.IsReal(type) || !Slot.IsReal(local.Type))];
        Slot slot = dice.Weighted(
            (usable.Length == 0 ? 0 : 12, () => dice.Pick(usable)),
            (2, () => Slot.IsReal(type) ? new Slot("scale", "float") : new Slot("bias", "int")),
            (1, () => new Slot(dice.PickFrom(axes).Counter.Text, "int")),
            (2, () => Slot.IsReal(type)
                ? new Slot(dice.Pick("0.3f", "0.5f"), "float")
                : new Slot(dice.Pick("3", "7"), "int")));
        return Piece(type, $"{slot.As(type)}");
    }

    public Code Load(string type)
    {
        if (axes[^1].Entry is { } entry && dice.Percent(40)) return Piece(type, $"{entry.As(type)}");
        Subscript[] indices = Innermost();
        int dimension = dice.Below(indices.Length);
        Slot slot = dice.Weighted(
            (30, () => grids.Read(type, indices)),
            (3, () => grids.Read(type,
                With(indices, dimension, Moved(indices[dimension], indices.Length == 1 ? "Indices" : "Targets")))),
            (1, () => grids.Read(type, new Subscript(grids.Table("Indices", "256", indices), "256", axes.Count - 1))));
        return Piece(type, $"{slot.As(type)}");
    }

    // By what stays the same: at times 1, near the end of its type, or negative.
    string Division()
    {
        (string i, string operation) = (dice.PickFrom(axes).Counter.Text, dice.Pick("/", "%"));
        string divisor = dice.Pick("q", "(p + 1)", "(m + 1)", "(int.MaxValue - q)", "(q - 3 | 1)");
        return dice.Percent(30)
            ? $"(uint){i} * 2654435761 {operation} (uint){divisor}"
            : $"({dice.Pick(i, i, $"{i} - 3", $"int.MaxValue - {i}", $"{i} * 1000003")}) {operation} {divisor}";
    }

    Code Operand(string type) => dice.Percent(60) ? Load(type) : Scalar(type);

    static Code Piece(string type, FormattableString text) => new(text, $"({type})1");
}
